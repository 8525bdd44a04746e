// A tree as a run of events, so that it can be printed without being held.
#pragma once

#include <cstdint>
#include <functional>

#include "engine/earley/tree.h"

namespace earley::inline parsing {

/// Is told of a tree's nodes in preorder, helpers included. All is numbered as in the grammar as written.
class TreeVisitor {
 public:
  virtual ~TreeVisitor() = default;

  virtual void open(SymbolId /*symbol*/, ProductionId /*production*/) {}
  virtual void token(const Token& /*token*/) {}
  virtual void close() {}
};

/// Tells a visitor of one tree. It can do so again and again.
using TreeWalk = std::function<void(TreeVisitor& visitor)>;

/// Empty nodes are shared, so a tree has them more often than its forest does. A walk takes this many nodes for each
/// packing, besides kMaxRepeatedNodes.
inline constexpr uint64_t kMaxWalkedNodesForAPacking = 16;

/// Of Trees::at(index), in memory for its depth alone. It refers to the forest. Empty if the tree is over the limit.
TreeWalk walk_of(const Forest& forest, uint64_t index);
/// It refers to the tree.
TreeWalk walk_of(const Tree& tree);

}  // namespace earley::inline parsing
