// A tree with the words of its text.
#pragma once

#include <functional>

#include "engine/earley/tree.h"
#include "engine/syntax/bracket_tree.h"

namespace earley::inline frontend {

/// What a token of a tree is shown as.
using WordOf = std::function<std::string_view(const TreeNode& token)>;
/// Its text. The function refers to `text`.
WordOf words_in(std::string_view text);
/// A token that can be seen in a line of text: an excerpt of it, "␣" for blanks, or its terminal where it is empty.
std::string shown_word(std::string_view terminal, std::string_view word, size_t most);

/// As `@tree` and `parse --format brackets` spell it: rules as labels and tokens as words, with no helpers.
BracketTree bracket_tree_of(const Grammar& grammar, const Tree& tree, const WordOf& word_of);

}  // namespace earley::inline frontend
