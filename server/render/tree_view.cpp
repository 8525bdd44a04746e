#include "server/render/tree_view.h"

#include "engine/text/display.h"
#include "server/render/shown_tree.h"

namespace earley::inline render {
namespace {

constexpr size_t kLongestViewLabel = 60;
constexpr size_t kLongestFoldedText = 24;

/// Whether a token's name adds anything to its text: NUMBER does, "+" does not.
bool token_needs_name(std::string_view name, std::string_view text) {
  const bool is_spelled_out = name.size() > 2 && (name.front() == '"' || name.front() == '\'' || name.front() == '/');
  return text.empty() || (name != text && !is_spelled_out);
}

}  // namespace

std::string ViewNode::shown_label() const {
  if (kind == Kind::Rule && !head_word.empty()) {
    return excerpt(label, kLongestViewLabel) + "[" + excerpt(head_word) + "]";
  }
  return kind == Kind::Token && !differs && !token_needs_name(label, text) ? "" : excerpt(label, kLongestViewLabel);
}

std::string ViewNode::shown_text() const {
  if (kind == Kind::Folded) return text.empty() ? "ε" : excerpt(text, kLongestFoldedText);
  return shown_word("", text, kLongestViewLabel);
}

std::string TreeView::shown_text(uint32_t node) const {
  return nodes[node].kind == ViewNode::Kind::Rule && nodes[node].end == node + 1 ? "ε" : nodes[node].shown_text();
}

TreeView view_of(const Language& language, const Tree& tree, const WordOf& word_of) {
  return {ShownTree(language, tree, word_of).whole()};
}

std::vector<TreeView> competing_views(const Language& language, std::span<const Tree> trees, const WordOf& word_of) {
  const std::vector<Reading> readings = contrast(language.syntax(), language.grammar(), trees, word_of);
  std::vector<TreeView> views;
  for (size_t index = 0; index < trees.size(); ++index) {
    const ShownTree tree(language, trees[index], word_of, readings[index].marks);
    views.push_back(view_of_reading(language, readings[index], tree.whole()));
  }
  return views;
}

}  // namespace earley::inline render
