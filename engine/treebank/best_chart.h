// The most probable tree of a weighted grammar, with no forest (Viterbi's algorithm). A treebank's grammar allows
// almost any bracketing, so its forests are cubic in size. This chart keeps one score for each rule and span.
//
// Right sides that start alike share their work: `NP → DT NN` and `NP → DT NN PP` have the prefix `DT NN`. Rows are
// filled from the last token to the first. So when `DT NN` covers [0, 2), the best PP from 2 to each end is known, and
// one loop over those ends gives the scores of `DT NN PP`. Only the row at hand keeps scores for prefixes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/earley/forest.h"
#include "engine/grammar/grammar.h"

namespace earley::inline treebank {

/// For one sentence. A step is one addition, and a kept score takes 12 bytes.
inline constexpr size_t kMaxBestChartTokens = 1'000;
inline constexpr uint64_t kMaxBestChartSteps = 10'000'000'000;
inline constexpr size_t kMaxBestChartScores = 50'000'000;

/// A weighted grammar's right sides, merged where they start alike. It refers to the grammar.
class RuleTrie {
 public:
  /// `log_weights` are by production. What `is_whole` excludes is left out.
  RuleTrie(const Grammar& grammar, std::span<const double> log_weights);

  /// Whether it has all the grammar's trees: no production is empty, has the end of the input or weighs 0, and none on
  /// a cycle weighs more than 1.
  bool is_whole() const { return is_whole_; }

 private:
  friend class BestChart;

  struct Branch {
    SymbolId symbol;
    uint32_t prefix;
  };
  struct Ending {
    double log_weight;
    SymbolId lhs;
    ProductionId production;
  };
  struct Prefix {
    std::vector<Branch> branches;
    std::vector<Ending> endings;
  };

  const Grammar* grammar_;
  /// Those of one symbol have that symbol's number. The longer ones follow.
  std::vector<Prefix> prefixes_;
  bool is_whole_ = true;
};

/// By production: 1 where it leaves a cycle of rules that derive each other, and else 0. So a sentence has infinitely
/// many trees exactly if its best one under these log weights scores more than 0.
std::vector<double> cycle_exits(const Grammar& grammar);

class BestChart {
 public:
  /// A terminal may be kNone, which matches nothing. It refers to the trie.
  BestChart(const RuleTrie& trie, std::vector<SymbolId> terminals);

  /// It then has no scores.
  bool is_over_limit() const { return is_over_limit_; }
  uint64_t steps() const { return steps_; }
  /// The log weight of the symbol's best tree over the tokens [begin, end), or minus infinity.
  double score(SymbolId symbol, uint32_t begin, uint32_t end) const;
  /// Adds that tree of a rule, which must exist, to a forest that has the same tokens. Returns its root.
  NodeId add_tree(Forest& forest, SymbolId rule, uint32_t begin, uint32_t end) const;

 private:
  /// A symbol's scores from one beginning, for the ends [first_end, first_end + count).
  struct Run {
    uint32_t offset = 0;
    uint16_t first_end = 0;
    uint16_t count = 0;
  };
  /// All that begins at one token.
  struct Row {
    /// By rule, and then for the token itself.
    std::vector<Run> runs;
    std::vector<double> scores;
    std::vector<ProductionId> productions;
  };
  class RowFiller;

  Run run_of(SymbolId symbol, uint32_t begin) const;
  /// Where each symbol of the production begins in its best tree, and then `end`.
  std::vector<uint32_t> best_cuts(ProductionId production, uint32_t begin, uint32_t end) const;

  const Grammar* grammar_;
  std::vector<SymbolId> terminals_;
  std::vector<Row> rows_;
  uint64_t steps_ = 0;
  bool is_over_limit_ = false;
};

}  // namespace earley::inline treebank
