#pragma once

#include <array>
#include <string>

#include "engine/syntax/bracket_tree.h"

namespace earley::inline render {

// A real grammar's tree of a real text fills pages. These cut one down to what a reader needs.

/// The first place where two trees of one text differ, in labelled brackets. What both have is folded to its words:
///
///     [e [e 1] + [e [e 2] * [e f ( x )]]]
struct TreeExcerpts {
  /// Of the first node that differs.
  Span where;
  std::array<std::string, 2> texts;
};
TreeExcerpts differing_parts(const std::array<BracketTree, 2>& trees);

/// Of each chain of only children, the last: `[a [b [c x y]]]` becomes `[c x y]`.
BracketTree without_chains(const BracketTree& tree);

}  // namespace earley::inline render
