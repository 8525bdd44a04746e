#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <string_view>

#include "engine/earley/tree_walk.h"
#include "server/render/tree_view.h"

namespace earley::inline render {

/// A tree that is printed as it is walked, so that no limit on its size is needed.
struct StreamedTree {
  const Grammar& grammar;
  /// What its tokens are spans of.
  std::string_view text;
  TreeWalk walk;
};

/// A node of the tree's view. Its `node` has a `parent`, but no `end` and no span.
struct StreamedNode {
  ViewNode node;
  uint32_t index = 0;
  uint32_t depth = 0;
  /// As TreeView::shown_text.
  std::string shown_text;
};

/// In preorder.
void for_each_shown_node(const StreamedTree& tree, const std::function<void(const StreamedNode&)>& visit);

// Each prints what its format has for the whole tree.

void stream_brackets(const StreamedTree& tree, std::ostream& out);
void stream_tree_text(const StreamedTree& tree, std::ostream& out);
void stream_tree_dot(const StreamedTree& tree, std::ostream& out);

}  // namespace earley::inline render
