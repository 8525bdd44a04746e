#pragma once

#include "server/render/tree_view.h"

namespace earley::inline render {

/// Makes the nodes of a tree's view one by one. Helpers are not shown, but for the root and the marked ones. It refers
/// to all that it is given.
class ShownTree {
 public:
  ShownTree(const Language& language, const Tree& tree, const WordOf& word_of, std::span<const Mark> marks = {});

  const std::vector<TreeNode>& nodes() const { return tree_.nodes; }
  bool is_shown(uint32_t node) const;
  /// Null for a node with none.
  const Mark* mark_of(uint32_t node) const;
  /// Empty but for a token.
  std::string_view word_of(uint32_t node) const;
  /// With no `parent` or `end`.
  ViewNode shown(uint32_t node) const;
  /// All that are shown, in preorder.
  std::vector<ViewNode> whole() const;

 private:
  void find_head_words(const Language& language);

  const Grammar& grammar_;
  const Tree& tree_;
  const WordOf& word_of_;
  std::span<const Mark> marks_;
  /// By node, where its head word says anything. Empty for a grammar with no `@head`.
  std::vector<std::string_view> head_words_;
};

/// The view of a competing tree that has these nodes.
TreeView view_of_reading(const Language& language, const Reading& reading, std::vector<ViewNode> nodes);

}  // namespace earley::inline render
