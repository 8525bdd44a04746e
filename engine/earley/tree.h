#pragma once

#include <functional>

#include "engine/earley/count.h"

namespace earley::inline parsing {

struct TreeNode {
  /// Numbered as in the grammar as written.
  SymbolId symbol = kNone;
  /// Numbered as in the grammar as written; kNone for a token.
  ProductionId production = kNone;
  /// kNone for the root.
  uint32_t parent = kNone;
  /// The index after its last descendant.
  uint32_t end = 0;
  /// From its first to its last token. An empty node stands after the token before it.
  Span span;

  bool is_token() const { return production == kNone; }
  bool operator==(const TreeNode&) const = default;
};

/// How much larger than its forest a tree may be. Only cycles and empty rules that double at each level get that far.
inline constexpr size_t kMaxRepeatedNodes = 2'000'000;

/// One derivation, in preorder, so that no walk needs recursion. It has the helper symbols too.
struct Tree {
  std::vector<TreeNode> nodes;
  /// Past kMaxRepeatedNodes, cycles were left at once and repeated empty nodes have no children.
  bool abridged = false;

  std::vector<uint32_t> children(uint32_t node) const;
  /// With each helper's children in its place: what users see.
  Tree without_helpers(const Grammar& grammar) const;
  // These two leave out the end of the input.
  std::vector<Token> tokens() const;
  size_t token_count() const;
  bool operator==(const Tree&) const = default;
};

/// Of trees for a part of a text, moves the one that `whole` has to the front. False if it has none of them.
bool move_to_front(const Tree& whole, std::span<Tree> parts);

/// A choice at one node: the packing, and what to pass on to the choices at its children.
struct Pick {
  NodeId packing;
  uint64_t left = 0;
  uint64_t right = 0;
};
using Picker = std::function<Pick(NodeId node, uint64_t passed)>;

/// The tree below a symbol node that `pick` describes. If it is all empty, it stands at `offset`.
Tree build_tree(const Forest& forest, NodeId node, uint64_t passed, const Picker& pick, uint32_t offset = 0);

/// The tokens of the first tree, without building it.
size_t count_tokens(const Forest& forest);

/// A forest's trees by number. Different numbers give different trees, in an infinite forest too, and the first few
/// differ near the root.
class Trees {
 public:
  explicit Trees(const Forest& forest);

  /// `index` is below Count::clamped.
  Tree at(uint64_t index) const;

 private:
  Trees(const Forest& forest, const ForestOrder& order);
  Pick pick(NodeId node, uint64_t index) const;

  const Forest* forest_;
  ClampedCounts counts_;
  bool has_cycle_;
};

}  // namespace earley::inline parsing
