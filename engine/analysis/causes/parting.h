#pragma once

#include <array>
#include <optional>

#include "engine/earley/tree.h"

namespace earley::inline analysis {

using TreePair = std::array<Tree, 2>;
/// A node of each of two trees.
using NodePair = std::array<uint32_t, 2>;

/// Where two trees of one text part, within their root rule. Token i has the span [i, i + 1).
///
///     list: item* ;   item: 'n' | 'n' '-' 'n' | '-' 'n' ;
///
/// On `n - n` the trees part at `item*`. One has a boundary after the first `n`. In the other, `'n' '-' 'n'` crosses
/// that place. That alternative is at fault, whatever list it stands in.
struct Parting {
  struct Crossing {
    /// The tree that reads on, and its lowest node that does.
    size_t side = 0;
    uint32_t node = 0;
    /// The first token after the place.
    uint32_t token = 0;
  };

  /// The highest that differ in their production or in the spans of their children.
  NodePair nodes{};
  /// What really competes. For `a | b`, it is the alternatives of `a` and `b` that match the text.
  NodePair heads{};
  std::optional<Crossing> crossing;
  /// Each head stands at one edge of the other tree: (a + b) * c against a + (b * c). This side groups to the left.
  std::optional<size_t> left_grouping;
};

Parting find_parting(const Grammar& grammar, const TreePair& trees);

/// Where the trees first differ for a parser that builds them from the bottom up. That place is the same in
/// `- n + n` and in `- n + n * n`, although the roots differ.
struct FirstDifference {
  /// The phrase of several parts that ends first among those that only one tree has.
  size_t side = 0;
  uint32_t phrase = 0;
  /// In the other tree: the lowest node that crosses the phrase's end; or else its own first such phrase, or kNone.
  uint32_t rival = kNone;
  /// The other tree has the same phrase, but longer.
  bool is_open_ended = false;
};

/// Nothing where only single tokens, empty parts or rules that wrap the same phrases differ.
std::optional<FirstDifference> find_first_difference(const Grammar& grammar, const TreePair& trees);

/// A node below the root with its symbol and its span, which shows a cycle; or null.
const TreeNode* repeated_root(const Tree& tree);

}  // namespace earley::inline analysis
