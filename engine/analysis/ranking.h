// The most probable trees of a forest. The best comes from one pass up the forest, and each further one is found only
// when it is asked for (Huang and Chiang's lazy algorithm). Everything is in logarithms, so long sentences do not
// underflow. Trees that go round a cycle take their place among the others.
#pragma once

#include <functional>
#include <optional>

#include "engine/earley/tree.h"

namespace earley::inline analysis {

inline constexpr size_t kMaxRankedTrees = 10'000;
/// Nodes in all ranked trees together, and steps spent on cycles.
inline constexpr size_t kMaxRankedNodes = 5'000'000;
inline constexpr uint64_t kMaxRankingSteps = 100'000'000;

struct RankedTree {
  Tree tree;
  double log_probability = 0;
};

struct Ranking {
  /// Best first.
  std::vector<RankedTree> trees;
  /// The logarithm of the sum over all trees, where they are finitely many.
  std::optional<double> log_total;
  /// Why there are no trees or fewer than were asked for and exist, as a sentence. Otherwise empty.
  std::string obstacle;
};

std::string ranking_limit();

/// The forest has a root. `log_weights` are by production of the grammar as written.
Ranking rank_trees(const Forest& forest, std::span<const double> log_weights, size_t count);
/// The same for any score that is a sum over a tree's packings. It stands in for the logarithm of a probability.
Ranking rank_trees(const Forest& forest, const std::function<double(NodeId packing)>& score_of, size_t count);

}  // namespace earley::inline analysis
