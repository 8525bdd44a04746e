#include "server/features/status.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/display.h"

namespace earley {
namespace {

std::string status_line(const Document& document, size_t samples, size_t failures) {
  const Notation notation = document.language().syntax().notation;
  if (!document.is_grammar()) return notation == Notation::None ? "not a grammar" : "unsupported notation";
  const bool is_open_question =
      document.state().is_searching && document.verdicts().grammar.verdict == Verdict::Unknown;
  std::string line = fmt::format("{} · {}", name_of(notation),
                                 is_open_question ? "searching" : grammar_verdict_title(document.verdicts()));
  if (samples == 0) return line;
  if (failures == 0) return fmt::format("{} · {}", line, counted(samples, "sample"));
  return fmt::format("{} · {} of {} {}", line, failures, counted(samples, "sample"), failures == 1 ? "fails" : "fail");
}

}  // namespace

std::string grammar_verdict_title(const Verdicts& verdicts) {
  const Verdict verdict = verdicts.grammar.verdict;
  if (verdict == Verdict::Ambiguous) return "ambiguous";
  if (!verdicts.token_ambiguities.empty()) return "ambiguous tokens";
  if (verdict == Verdict::Unknown) return "ambiguity unknown";
  return verdict == Verdict::Resolved ? "resolved by precedence" : "unambiguous";
}

lsp::Json status_of(const Document& document, std::span<const SampleResult> samples) {
  const Language& language = document.language();
  const size_t failures = std::ranges::count(samples, SampleResult::Status::Failed, &SampleResult::status);
  lsp::Json status{{"uri", document.uri()},
                   {"version", lsp::json_of(document.state().version)},
                   {"notation", name_of(language.syntax().notation)},
                   {"verdict", name_of(document.verdicts().grammar.verdict)},
                   {"searching", document.state().is_searching},
                   {"samples", samples.size()},
                   {"failedSamples", failures},
                   {"text", status_line(document, samples.size(), failures)}};
  if (document.is_grammar()) status["lexer"] = name_of(language.lexer_kind());
  return status;
}

}  // namespace earley
