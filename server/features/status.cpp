#include "server/features/status.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/display.h"
#include "server/features/rule_conflicts.h"
#include "server/render/tool_view.h"

namespace earley::inline features {
namespace {

struct ToolStatus {
  std::string name;
  std::string parser;
  /// Null where it is unknown.
  lsp::Json builds;
  std::optional<uint32_t> shiftReduce;
  std::optional<uint32_t> reduceReduce;
};
EARLEY_JSON(ToolStatus, name, parser, builds, shiftReduce, reduceReduce)

ToolStatus tool_status(const BuildResult& result) {
  const Tool& tool = result.language->tool();
  ToolStatus status{std::string(tool.name()), std::string(name_of(tool.parser()))};
  if (result.build.builds != Answer::Unknown) status.builds = result.build.builds == Answer::Yes;
  if (const std::optional<ConflictCounts>& conflicts = result.build.conflicts) {
    status.shiftReduce = conflicts->shift_reduce;
    status.reduceReduce = conflicts->reduce_reduce;
  }
  return status;
}

struct DocumentStatus {
  std::string uri;
  std::optional<int64_t> version;
  std::string notation;
  std::optional<std::string> lexer;
  std::string verdict;
  std::optional<ToolStatus> tool;
  bool searching = false;
  uint32_t samples = 0;
  uint32_t failedSamples = 0;
  std::string text;
};
EARLEY_JSON(DocumentStatus, uri, version, notation, lexer, verdict, tool, searching, samples, failedSamples, text)

std::string status_line(const Document& document, size_t samples, size_t failures) {
  const Notation* const notation = document.language().syntax().notation;
  if (!document.is_grammar()) return notation == &kNoNotation ? "not a grammar" : "unsupported notation";
  const bool is_open_question =
      document.state().is_searching && document.verdicts().grammar.verdict == Verdict::Unknown;
  const Grammar& grammar = document.language().grammar();
  const std::string verdict = grammar.start == kNone ? (grammar.terminal_count() > 1 ? "tokens only" : "no rules")
                              : is_open_question     ? "searching"
                                                     : grammar_verdict_title(document.verdicts());
  std::string line = fmt::format("{} · {}", notation->name, verdict);
  const std::string tool = document.state().build ? tool_summary(*document.state().build) : "";
  if (!tool.empty()) line += " · " + tool;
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

std::string tool_summary(const BuildResult& result) {
  const Language& language = *result.language;
  const ToolBuild& build = result.build;
  if (!language.notation().is_read() || !is_for_a_tool(language)) return "";
  if (build.builds == Answer::Unknown) return fmt::format("{}: unknown", language.tool().name());
  const ConflictCounts counts = build.conflicts.value_or(ConflictCounts{});
  std::vector<std::string> kinds;
  if (counts.shift_reduce > 0) kinds.push_back(fmt::format("{} shift/reduce", counts.shift_reduce));
  if (counts.reduce_reduce > 0) kinds.push_back(fmt::format("{} reduce/reduce", counts.reduce_reduce));
  size_t total = counts.shift_reduce + counts.reduce_reduce;
  // LL(1) tables have no such counts.
  if (!build.conflicts && !language.has_errors() && result.conflicts && (total = result.conflicts->count) > 0) {
    kinds.push_back(std::to_string(total));
  }
  const std::string conflicts =
      fmt::format("{} conflict{}", kinds.empty() ? "no" : listed(kinds, "and"), total == 1 ? "" : "s");
  const std::string_view name = language.tool().name();
  const bool builds = build.builds == Answer::Yes;
  if (name == title_of(language.tool().parser()))
    return fmt::format("{}: {}", name, builds || total > 0 ? conflicts : "no tables");
  std::string outcome = fmt::format("{} {} it", name, builds ? "builds" : "refuses");
  if (total == 0) return outcome;
  // The file may be for another of the tool's parsers, which has no conflicts.
  const bool is_in_doubt = !build.warns_of_conflicts && !means_to_have_conflicts(language);
  return fmt::format("{}, with {}{}", outcome, conflicts,
                     is_in_doubt ? fmt::format(" under {}", title_of(language.tool().parser())) : "");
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
  if (document.is_grammar() && document.state().build) status.tool = tool_status(*document.state().build);
  return lsp::json_text(status);
}

}  // namespace earley::inline features
