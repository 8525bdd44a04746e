// Competing trees of one text, each told in a line that shows only where they differ.
#pragma once

#include <functional>

#include "engine/earley/tree.h"

namespace earley {

/// What a token of a tree is shown as.
using WordOf = std::function<std::string_view(const TreeNode& token)>;
/// Its text. The function refers to `text`.
WordOf words_in(std::string_view text);
/// A token that can be seen in a line of text: an excerpt of it, "␣" for blanks, or its terminal where it is empty.
std::string shown_word(std::string_view terminal, std::string_view word, size_t most);

/// A node of a reading's tree that tells it from the others.
struct Mark {
  uint32_t node = 0;
  /// A rule's name, or a group or repetition as it is spelled; with "#2" where only the choice in it differs.
  std::string label;
};

struct Reading {
  /// "1 + (2 * 3)", or where brackets are not enough "[a x] [b ε]". One short printable line, unlike the others'.
  std::string text;
  /// What it uses at the topmost place where the trees differ. It may be a helper's.
  ProductionId production = kNone;
  /// In preorder.
  std::vector<Mark> marks;
};

/// One for each tree. The trees have their helpers, and `grammar` is the grammar as written.
std::vector<Reading> contrast(const Syntax& syntax, const Grammar& grammar, std::span<const Tree> trees,
                              const WordOf& word_of);

/// "1 + (2 * 3) | (1 + 2) * 3".
std::string side_by_side(std::span<const Reading> readings);

}  // namespace earley
