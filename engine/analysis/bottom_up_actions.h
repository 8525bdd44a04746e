#pragma once

#include "engine/earley/tree.h"

namespace earley::inline analysis {

/// A token to shift, or a node to reduce to.
struct BottomUpAction {
  const TreeNode* node;
  /// The first token that is not yet shifted, or the end of the input.
  SymbolId look_ahead;
};

/// What an LR parser does to build the tree, in order.
std::vector<BottomUpAction> bottom_up_actions(const Tree& tree);

}  // namespace earley::inline analysis
