// One tree of a forest, picked by a rule that names a winner at each choice.
#pragma once

#include <unordered_map>

#include "engine/earley/tree.h"

namespace earley::inline parsing {

/// For each node that forks: the packing that wins, or kNone where that is open.
using Winners = std::unordered_map<NodeId, NodeId>;

inline NodeId winner_of(const Winners& winners, NodeId node) {
  const auto found = winners.find(node);
  return found == winners.end() ? node : found->second;
}

/// The tree of the winners. Nothing if it passes a choice that is open, or if there is no choice at all.
inline std::optional<Tree> tree_of_winners(const Forest& forest, const Winners& winners) {
  if (winners.empty()) return std::nullopt;
  bool is_settled = true;
  Tree tree = build_tree(forest, forest.root, 0, [&](NodeId node, uint64_t) {
    const NodeId winner = winner_of(winners, node);
    is_settled = is_settled && winner != kNone;
    return Pick{winner == kNone ? node : winner};
  });
  return is_settled ? std::optional(std::move(tree)) : std::nullopt;
}

}  // namespace earley::inline parsing
