#include "server/features/status.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/display.h"

namespace earley::inline features {
namespace {

struct DocumentStatus {
  std::string uri;
  std::optional<int64_t> version;
  std::string notation;
  std::optional<std::string> lexer;
  std::string verdict;
  bool searching = false;
  uint32_t samples = 0;
  uint32_t failedSamples = 0;
  std::string text;
};
EARLEY_JSON(DocumentStatus, uri, version, notation, lexer, verdict, searching, samples, failedSamples, text)

std::string status_line(const Document& document, size_t samples, size_t failures) {
  const Notation* const notation = document.language().syntax().notation;
  if (!document.is_grammar()) return notation == &kNoNotation ? "not a grammar" : "unsupported notation";
  const bool is_open_question =
      document.state().is_searching && document.verdicts().grammar.verdict == Verdict::Unknown;
  std::string line = fmt::format("{} · {}", notation->name,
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

lsp::JsonText status_of(const Document& document, std::span<const SampleResult> samples) {
  const Language& language = document.language();
  const size_t failures = std::ranges::count(samples, SampleResult::Status::Failed, &SampleResult::status);
  DocumentStatus status{.uri = document.uri(),
                        .version = document.state().version,
                        .notation = std::string(language.syntax().notation->name),
                        .verdict = std::string(name_of(document.verdicts().grammar.verdict)),
                        .searching = document.state().is_searching,
                        .samples = static_cast<uint32_t>(samples.size()),
                        .failedSamples = static_cast<uint32_t>(failures),
                        .text = status_line(document, samples.size(), failures)};
  if (document.is_grammar()) status.lexer = language.lexer_kind().name;
  return lsp::json_text(status);
}

}  // namespace earley::inline features
