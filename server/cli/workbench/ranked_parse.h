// What the workbench adds to `parse`: trees in order of merit, and dependencies.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/analysis/best_readings.h"
#include "engine/treebank/span_scores.h"
#include "server/cli/parse_export.h"

namespace earley::inline cli {

/// It refers to the language and the console.
class ParseRanking {
 public:
  /// By --span-scores, --model or the `@model` tag, and else by the grammar.
  ParseRanking(const Language& language, const ExportOptions& options, const Console& console);

  /// Whether every sentence has a probability or a score to tell.
  bool always_ranks() const { return ranker_.is_weighted() || has_scores(); }
  bool goes_by_weights() const { return ranker_.is_weighted() && !has_scores(); }
  /// Throws unless the scores are for so many sentences.
  void expect_sentences(size_t count) const;
  /// Those that --tree and --trees choose, or else the first `usual`. Nothing where the trees have no order of merit.
  /// `sentence` counts from 0.
  std::optional<BestReadings> best(const ParsedText& parsed, size_t sentence, const ExportOptions& options,
                                   size_t usual) const;

 private:
  bool has_scores() const { return score_file_ != nullptr || model_ != nullptr; }
  void read_scores(const Language& language, const std::string& path);
  std::optional<BestReadings> first_trees(const ParsedText& parsed, size_t count) const;
  BestReadings best_by_scores(const ParsedText& parsed, const SpanScores& scores) const;

  const Console* console_;
  ReadingRanker ranker_;
  std::shared_ptr<const OutsideRanker> model_;
  SharedFile score_file_;
  std::vector<SpanScores> scores_;
};

/// For each reading: its tree in labelled brackets, and its standing.
nlohmann::json readings_json(const ParsedText& parsed, const BestReadings& best);

/// In CoNLL-U's ten columns, with a blank line after.
std::string dependencies_text(const ParsedText& parsed, const Tree& tree);
nlohmann::json dependencies_json(const ParsedText& parsed, const Tree& tree);

}  // namespace earley::inline cli
