#include "engine/frontend/tree_words.h"

#include "engine/base/preorder.h"
#include "engine/text/display.h"

namespace earley::inline frontend {

WordOf words_in(std::string_view text) {
  return [text](const TreeNode& token) { return token.span.in(text); };
}

std::string shown_word(std::string_view terminal, std::string_view word, size_t most) {
  if (word.empty()) return excerpt(terminal, most);
  const size_t begin = word.find_first_not_of(' ');
  if (begin == std::string_view::npos) return "␣";
  const size_t end = word.find_last_not_of(' ') + 1;
  return (begin > 0 ? "␣" : "") + excerpt(word.substr(begin, end - begin), most) + (end < word.size() ? "␣" : "");
}

BracketTree bracket_tree_of(const Grammar& grammar, const Tree& tree, const WordOf& word_of) {
  const Tree shown = tree.without_helpers(grammar);
  BracketTree brackets;
  std::vector<uint32_t> index_of(shown.nodes.size());
  for (size_t index = 0; index < shown.nodes.size(); ++index) {
    const TreeNode& node = shown.nodes[index];
    const std::string_view text = node.is_token() ? word_of(node) : grammar.symbol(node.symbol).name;
    if (text.empty() || node.symbol == kEndOfInput) continue;
    index_of[index] = brackets.add(std::string(text), node.is_token(),
                                   node.parent == kNone ? kNone : index_of[node.parent], node.span);
  }
  set_subtree_ends(brackets.nodes);
  return brackets;
}

}  // namespace earley::inline frontend
