// Trees in labelled brackets, square or round: [S [NP I] [VP slept]].
//
// A tree's first bracket chooses the kind; the other kind is ordinary text in it. In a word or a label, a backslash
// before a bracket, a blank or a backslash stands for that character, and \n, \r, \t and \xHH are read as usual. Any
// other backslash is itself, as in the Penn Treebank's 1\/2.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/text/span.h"

namespace earley::inline syntax {

struct BracketNode {
  /// A constituent's label, which may be empty, or a word.
  std::string text;
  bool is_word = false;
  /// kNone for the root.
  uint32_t parent = kNone;
  /// The index after its last descendant.
  uint32_t end = 0;
  /// The label or the word, in the text that was read.
  Span where;
};

/// In preorder, so that no walk needs recursion.
struct BracketTree {
  std::vector<BracketNode> nodes;

  /// Appends a last child to `parent` (kNone for the root) and returns its index. `close` completes a constituent.
  uint32_t add(std::string text, bool is_word, uint32_t parent, Span where = {});
  void close(uint32_t node) { nodes[node].end = static_cast<uint32_t>(nodes.size()); }
};

struct BracketError {
  Span span;
  std::string message;
};

struct BracketTrees {
  /// Those that were complete before any error.
  std::vector<BracketTree> trees;
  std::optional<BracketError> error;
};

/// Any number of trees, each on any number of lines. A byte order mark is skipped.
BracketTrees read_bracket_trees(std::string_view text);

/// On one line in square brackets, escaped so that it reads back the same.
std::string write_bracket_tree(const BracketTree& tree);

}  // namespace earley::inline syntax
