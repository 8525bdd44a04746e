#include "engine/analysis/ranking.h"

#include <fmt/format.h>

#include <cmath>
#include <queue>
#include <tuple>
#include <unordered_map>

#include "engine/base/step_budget.h"
#include "engine/earley/forest_layers.h"

namespace earley::inline analysis {
namespace {

/// A gain below this, on a way round a cycle, is rounding.
constexpr double kLeastCycleGain = 1e-9;

double add_logarithms(double one, double other) {
  const auto [low, high] = std::minmax(one, other);
  return std::isinf(low) ? high : high + std::log1p(std::exp(low - high));
}

class TreeRanker {
 public:
  TreeRanker(const Forest& forest, const std::function<double(NodeId)>& weight_of)
      : forest_(forest), weight_of_(weight_of), layers_(forest), best_(layers_.node_count()) {}

  Ranking rank(size_t count) && {
    for (const uint32_t layer : layers_.layers()) {
      if (std::string obstacle = find_best(layer); !obstacle.empty()) return {.obstacle = std::move(obstacle)};
    }
    Ranking ranking{.log_total = layers_.has_cycle() ? std::nullopt : std::optional(log_total())};
    size_t nodes = 0;
    for (uint32_t rank = 0; rank < count && find(forest_.root, rank); ++rank) {
      if (rank == kMaxRankedTrees || nodes > kMaxRankedNodes) {
        ranking.obstacle = ranking_limit();
        break;
      }
      ranking.trees.push_back({tree_at(rank), at(forest_.root, rank).score});
      nodes += ranking.trees.back().tree.nodes.size();
    }
    return ranking;
  }

 private:
  /// A packing, with the ranks of the trees under it.
  struct Candidate {
    double score = 0;
    NodeId packing = kNone;
    uint32_t left = 0;
    uint32_t right = 0;

    /// Equal scores are ordered too, so that every standard library's heap gives the same trees.
    bool operator<(const Candidate& other) const {
      return std::tie(score, other.packing, other.left, other.right) < std::tie(other.score, packing, left, right);
    }
  };
  /// For a node of which more than the best tree is wanted.
  struct Frontier {
    std::vector<Candidate> found;
    std::priority_queue<Candidate> waiting;
    bool is_exhausted = false;
  };

  const Candidate& at(NodeId node, uint32_t rank) const {
    return rank == 0 ? best_[layers_.index_of(node)] : frontiers_.at(node).found[rank];
  }

  Candidate candidate(NodeId packing, uint32_t left = 0, uint32_t right = 0) const {
    const auto score = [&](Child child, uint32_t rank) { return child.is_node() ? at(child.node(), rank).score : 0; };
    const Packing& parts = forest_.packings[packing];
    return {weight_of_(packing) + score(parts.left, left) + score(parts.right, right), packing, left, right};
  }

  /// Returns whether the node's best tree changed.
  bool improve(NodeId node, double least_gain) {
    const auto is_ready = [&](Child child) { return !child.is_node() || at(child.node(), 0).packing != kNone; };
    Candidate& best = best_[layers_.index_of(node)];
    bool improved = false;
    for_each_packing(forest_, node, [&](NodeId packing) {
      if (least_gain > 0) budget_.spend(1);
      if (!is_ready(forest_.packings[packing].left) || !is_ready(forest_.packings[packing].right)) return;
      const Candidate offered = candidate(packing);
      if (best.packing != kNone && !(offered.score > best.score + least_gain)) return;
      best = offered;
      improved = true;
    });
    return improved;
  }

  /// On cycles, by Bellman and Ford's method. Returns an obstacle or nothing.
  std::string find_best(uint32_t layer) {
    const std::span<const uint32_t> members = layers_.members(layer);
    if (!layers_.is_cyclic(layer)) {
      improve(members.front(), 0);
      return {};
    }
    for (size_t round = 0; round <= members.size(); ++round) {
      bool improved = false;
      for (const NodeId node : members) improved = improve(node, kLeastCycleGain) || improved;
      if (!improved) return {};
      if (budget_.exhausted()) return fmt::format("Ranking the cycles takes more than {} steps.", kMaxRankingSteps);
    }
    return "No tree is best: a cycle of rules weighs more than 1.";
  }

  double log_total() const {
    std::vector<double> totals(layers_.node_count(), -INFINITY);
    const auto total_of = [&](Child child) { return child.is_node() ? totals[layers_.index_of(child.node())] : 0; };
    for (const uint32_t layer : layers_.layers()) {
      const NodeId node = layers_.members(layer).front();
      double& total = totals[layers_.index_of(node)];
      for_each_packing(forest_, node, [&](NodeId packing) {
        const Packing& parts = forest_.packings[packing];
        total = add_logarithms(total, weight_of_(packing) + total_of(parts.left) + total_of(parts.right));
      });
    }
    return totals[layers_.index_of(forest_.root)];
  }

  Frontier& frontier_of(NodeId node) {
    const auto [entry, is_new] = frontiers_.try_emplace(node);
    Frontier& frontier = entry->second;
    if (!is_new) return frontier;
    frontier.found.push_back(at(node, 0));
    for_each_packing(forest_, node, [&](NodeId packing) {
      if (packing != frontier.found.front().packing) frontier.waiting.push(candidate(packing));
    });
    return frontier;
  }

  bool has(Child child, uint32_t rank) { return child.is_node() && frontier_of(child.node()).found.size() > rank; }
  bool is_undecided(Child child, uint32_t rank) {
    return child.is_node() && !has(child, rank) && !frontier_of(child.node()).is_exhausted;
  }

  /// Returns whether the node has a tree of that rank; it has all before it. A node's next tree needs only the next of
  /// trees that lie inside its last, so this ends on cycles too.
  bool find(NodeId root, uint32_t rank) {
    if (rank == 0) return true;
    for (std::vector<NodeId> path{root}; !path.empty();) {
      Frontier& frontier = frontier_of(path.back());
      const Candidate last = frontier.found.back();
      const Packing& parts = forest_.packings[last.packing];
      // The left rank grows only while the right one is 0, so that no pair is reached twice.
      const Child left = last.right == 0 ? parts.left : Child();
      if (is_undecided(left, last.left + 1)) {
        path.push_back(left.node());
      } else if (is_undecided(parts.right, last.right + 1)) {
        path.push_back(parts.right.node());
      } else {
        if (has(left, last.left + 1)) frontier.waiting.push(candidate(last.packing, last.left + 1, 0));
        if (has(parts.right, last.right + 1)) frontier.waiting.push(candidate(last.packing, last.left, last.right + 1));
        take_next(frontier);
        path.pop_back();
      }
    }
    return has(Child::of_node(root), rank);
  }

  static void take_next(Frontier& frontier) {
    frontier.is_exhausted = frontier.waiting.empty();
    if (frontier.is_exhausted) return;
    frontier.found.push_back(frontier.waiting.top());
    frontier.waiting.pop();
  }

  Tree tree_at(uint32_t rank) const {
    return build_tree(forest_, forest_.root, rank, [&](NodeId node, uint64_t passed) {
      const Candidate& chosen = at(node, passed);
      return Pick{chosen.packing, chosen.left, chosen.right};
    });
  }

  const Forest& forest_;
  const std::function<double(NodeId)>& weight_of_;
  ForestLayers layers_;
  StepBudget budget_{kMaxRankingSteps};
  std::vector<Candidate> best_;
  std::unordered_map<NodeId, Frontier> frontiers_;
};

}  // namespace

std::string ranking_limit() {
  return fmt::format("At most {} trees are ranked, with {} nodes in all.", kMaxRankedTrees, kMaxRankedNodes);
}

Ranking rank_trees(const Forest& forest, std::span<const double> log_weights, size_t count) {
  const auto weight_of = [&](NodeId packing) {
    const ProductionId production = finished_production(forest, packing);
    return production == kNone ? 0 : log_weights[production];
  };
  return rank_trees(forest, weight_of, count);
}

Ranking rank_trees(const Forest& forest, const std::function<double(NodeId packing)>& score_of, size_t count) {
  return TreeRanker(forest, score_of).rank(count);
}

}  // namespace earley::inline analysis
