#include "server/cli/workbench/ranked_parse.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "engine/analysis/expected_tree.h"
#include "engine/analysis/heads.h"
#include "engine/analysis/ranking.h"
#include "engine/text/display.h"
#include "engine/text/limits.h"
#include "engine/treebank/model_ranking.h"
#include "engine/treebank/name_marks.h"
#include "server/cli/arguments.h"
#include "server/cli/workbench/model_parse.h"

namespace earley::inline cli {
namespace {

[[noreturn]] void refuse_scores(const Console& console, const SharedFile& file, const Diagnostic& diagnostic) {
  console.report({&file, 1}, diagnostic);
  throw CommandError(file->path() + " has 1 error");
}

struct DependencyRow {
  std::string_view word;
  /// The rule that has the word as its only child, or else the token's name.
  std::string_view tag;
  /// Counting from 1; 0 for the sentence's head.
  size_t head;
  std::string_view label;
};

std::vector<DependencyRow> dependency_rows(const ParsedText& parsed, const Tree& with_helpers) {
  const Grammar& grammar = parsed.language.grammar();
  const NameMarks marks = NameMarks::of(parsed.language).value_or(NameMarks{});
  const Tree tree = marks.without_parts(grammar, with_helpers.without_helpers(grammar));
  const auto name_at = [&](uint32_t node) { return marks.label_of(grammar.symbol(tree.nodes[node].symbol).name); };
  std::vector<DependencyRow> rows;
  for (const Dependency& dependency : HeadRules(parsed.language).dependencies(tree)) {
    const uint32_t parent = tree.nodes[dependency.word].parent;
    const bool is_root = dependency.head == kNone;
    rows.push_back({tree.nodes[dependency.word].span.in(parsed.text()),
                    name_at(tree.nodes[parent].end == parent + 2 ? parent : dependency.word),
                    is_root ? 0 : dependency.head + 1, is_root ? "root" : name_at(dependency.projection)});
  }
  return rows;
}

}  // namespace

ParseRanking::ParseRanking(const Language& language, const ExportOptions& options, const Console& console)
    : console_(&console), ranker_(language) {
  if (options.span_scores) {
    read_scores(language, *options.span_scores);
  } else if (options.model) {
    model_ = std::make_shared<const ModelRanker>(load_model(*options.model, console), language);
  } else {
    model_ = language.model().ranker;
    if (const std::optional<Diagnostic>& warning = language.model().warning)
      console.report(language.syntax().files, *warning);
  }
}

void ParseRanking::read_scores(const Language& language, const std::string& path) {
  score_file_ = read_argument(path, *console_, kMaxInputBytes);
  SpanScoreFile read = read_span_scores(*score_file_, language.grammar());
  if (read.error) refuse_scores(*console_, score_file_, *read.error);
  if (!read.unknown_labels.empty()) {
    console_->complain(fmt::format("{}: the grammar has no rule {}, so those scores are left out", path,
                                   listed(read.unknown_labels, "or")));
  }
  scores_ = std::move(read.sentences);
}

void ParseRanking::expect_sentences(size_t count) const {
  if (score_file_ == nullptr || scores_.size() == count) return;
  const Span where = scores_.empty() ? Span{} : scores_[std::min(count, scores_.size() - 1)].last_end_at;
  refuse_scores(
      *console_, score_file_,
      {{kMainFile, where},
       Severity::Error,
       "sentence-mismatch",
       fmt::format("There are scores for {}, but the input has {}.", counted(scores_.size(), "sentence"), count)});
}

BestReadings ParseRanking::best_by_scores(const ParsedText& parsed, const SpanScores& scores) const {
  if (const size_t tokens = count_tokens(parsed.forest); scores.last_end > tokens) {
    refuse_scores(*console_, score_file_,
                  {{kMainFile, scores.last_end_at},
                   Severity::Error,
                   "sentence-mismatch",
                   fmt::format("The sentence has only {}.", counted(tokens, "token"))});
  }
  std::optional<ScoredTree> best = best_scored_tree(parsed.forest, scores);
  if (!best)
    throw CommandError(fmt::format("limit: scoring the grammar's cycles takes more than {} steps", kMaxSpanScoreSteps));
  return {{std::move(best->tree)}, {{.score = best->score}}};
}

std::optional<BestReadings> ParseRanking::first_trees(const ParsedText& parsed, size_t count) const {
  if (model_) {
    BestReadings best = model_->best(parsed.forest, parsed.text(), count);
    if (!best.trees.empty()) return best;
    if (!best.obstacle.empty()) console_->complain(best.obstacle);
  }
  std::optional<BestReadings> best = ranker_.best(parsed.forest, parsed.language.lexer_kind(), count);
  if (best && parsed.has_only_best_tree) {
    best->standings.front().share.reset();
    if (count > 1) best->obstacle = "The forest is too large, so only the best tree is given.";
  }
  return best;
}

std::optional<BestReadings> ParseRanking::best(const ParsedText& parsed, size_t sentence, const ExportOptions& options,
                                               size_t usual) const {
  if (score_file_ != nullptr) return best_by_scores(parsed, scores_[sentence]);
  const uint64_t first = options.tree.value_or(1) - 1;
  if (options.forest || first >= parsed.count.clamped) return std::nullopt;
  const uint64_t wanted = options.trees.value_or(options.tree ? 1 : usual);
  const uint64_t limit = std::min<uint64_t>(first, kMaxRankedTrees) + std::min<uint64_t>(wanted, kMaxRankedTrees + 1);
  std::optional<BestReadings> best = first_trees(parsed, limit);
  if (!best) return std::nullopt;
  if (!best->obstacle.empty()) console_->complain(best->obstacle);
  if (best->trees.size() <= first) return std::nullopt;
  best->trees.erase(best->trees.begin(), best->trees.begin() + first);
  best->standings.erase(best->standings.begin(), best->standings.begin() + first);
  return best;
}

nlohmann::json readings_json(const ParsedText& parsed, const BestReadings& best) {
  nlohmann::json readings = nlohmann::json::array();
  for (size_t index = 0; index < best.trees.size(); ++index) {
    const Standing& standing = best.standings[index];
    nlohmann::json& json = readings.emplace_back(nlohmann::json{{"tree", brackets_text(parsed, best.trees[index])}});
    if (standing.log_probability) {
      json["probability"] = std::exp(*standing.log_probability);
      json["logProbability"] = *standing.log_probability;
    }
    if (standing.share) json["share"] = *standing.share;
    if (standing.score) json["score"] = *standing.score;
    if (!standing.preferred_by.empty()) json["chosenBy"] = standing.preferred_by;
  }
  return readings;
}

std::string dependencies_text(const ParsedText& parsed, const Tree& tree) {
  std::string text;
  size_t id = 0;
  for (const DependencyRow& row : dependency_rows(parsed, tree)) {
    text += fmt::format("{}\t{}\t_\t_\t{}\t_\t{}\t{}\t_\t_\n", ++id, printable(row.word), printable(row.tag), row.head,
                        printable(row.label));
  }
  return text + '\n';
}

nlohmann::json dependencies_json(const ParsedText& parsed, const Tree& tree) {
  nlohmann::json words = nlohmann::json::array();
  for (const DependencyRow& row : dependency_rows(parsed, tree)) {
    words.push_back({{"word", row.word}, {"tag", row.tag}, {"head", row.head}, {"label", row.label}});
  }
  return words;
}

}  // namespace earley::inline cli
