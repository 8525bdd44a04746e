#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "engine/analysis/explore/reading_list.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"
#include "server/render/text.h"

namespace earley::inline render {
namespace {

constexpr std::string_view kAsExpected = ", as expected";

bool has_code(const SampleResult& result, std::string_view code) {
  return std::ranges::count(result.diagnostics, code, &Diagnostic::code) > 0;
}

/// Where the tool's parser does not do what the grammar says.
std::string tool_objection(const Language& language, const SampleResult& result) {
  if (has_code(result, "lost-sample")) return fmt::format(", but {} rejects it", tool_title(language));
  if (has_code(result, "missing-eof")) return fmt::format(", but {} stops early with no error", tool_title(language));
  if (has_code(result, "unclear-parser")) return fmt::format(", but {}'s parsers disagree", tool_title(language));
  return "";
}

std::string outcome_phrase(const SampleResult& result) {
  const bool must_fail = result.sample->parses == "0";
  if (!result.obstacle.empty()) return result.obstacle;
  if (!result.parse.accepted()) return "rejected";
  return must_fail ? "accepted" : describe_count(result.count);
}

std::string expectation_phrase(const SampleResult& result) {
  const std::string& expected = result.sample->parses;
  if (!result.obstacle.empty() || expected == "1" || expected == "any") return "";
  if (expected == result.count.text) return std::string(kAsExpected);
  if (expected == "0") return ", but must be rejected";
  return result.parse.accepted() ? ", expected " + excerpt(expected) : "";
}

/// The first two readings, each with why it stands there.
std::string readings_phrase(const Language& language, const SampleResult& result) {
  const ReadingList list(language, result.parse.forest, result.text, result.lexer, result.reading);
  const BestReadings& first = list.first();
  std::vector<Reading> readings;
  for (size_t index = 0; index < std::min<size_t>(first.trees.size(), 2); ++index) {
    std::string& text = readings.emplace_back(list.caption_of(first.trees[index])).text;
    const Standing& standing = first.standings[index];
    if (!standing.preferred_by.empty()) text += ' ' + tool_mark(language);
    if (standing.score && index == 0) text += " ← model";
    if (standing.share) text += fmt::format(" ← {:.3g}%", *standing.share * 100);
  }
  return side_by_side(readings) + (result.count.clamped > 2 ? " | …" : "");
}

std::string rule_phrase(const Language& language, const SampleResult& result) {
  return "from " + excerpt(language.grammar().symbol(result.rule).name);
}

}  // namespace

std::string sample_title(const Language& language, const SampleResult& result) {
  const Grammar& grammar = language.grammar();
  const std::string objection = tool_objection(language, result);
  const std::string expectation = expectation_phrase(result);
  const bool is_as_expected = expectation == kAsExpected;
  std::vector<std::string> parts{outcome_phrase(result) + (is_as_expected && !objection.empty() ? "" : expectation) +
                                 objection};
  if (result.added_newline) parts.emplace_back("with a final newline");
  if (!result.ambiguities.empty() && result.sample->parses != "0") parts.push_back(readings_phrase(language, result));
  if (result.rule != kNone) parts.push_back(rule_phrase(language, result));
  if (result.offered_rule != kNone) {
    parts.push_back(fmt::format("accepted with from={}", excerpt(grammar.symbol(result.offered_rule).name)));
  }
  if (result.offered_lexer) parts.push_back(fmt::format("accepted with @lexer {}", result.offered_lexer->name));
  if (result.sample->tree && result.ok()) parts.emplace_back("tree as expected");
  if (has_code(result, "tree-mismatch")) parts.emplace_back("tree differs");
  if (result.parse.accepted() && result.tool.accepts == Answer::Unknown && !result.tool.reason.empty() &&
      objection.empty()) {
    parts.push_back("unknown for " + tool_title(language));
  }
  if (!result.reservation.note.empty()) parts.push_back(result.reservation.note);
  return fmt::format("{}", fmt::join(parts, " · "));
}

std::string files_title(const Language& language, std::span<const SampleResult> results) {
  std::vector<std::string> failed;
  for (const SampleResult& result : results) {
    if (!result.file) return sample_title(language, result);
    if (!result.ok()) failed.push_back(excerpt(std::filesystem::path(result.file->path()).filename().string()));
  }
  if (results.size() == 1) return "1 file · " + sample_title(language, results[0]);
  const std::string outcome =
      failed.empty()
          ? "all as expected"
          : fmt::format("{} {}: {}", failed.size(), failed.size() == 1 ? "fails" : "fail", listed(failed, "and", 3));
  return fmt::format("{} · {} · {}", counted(results.size(), "file"), outcome, rule_phrase(language, results[0]));
}

}  // namespace earley::inline render
