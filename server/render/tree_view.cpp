#include "server/render/tree_view.h"

#include "engine/analysis/preorder.h"
#include "engine/analysis/wording.h"
#include "engine/text/display.h"
#include "engine/workbench/heads.h"

namespace earley {
namespace {

constexpr size_t kLongestViewLabel = 60;
constexpr size_t kLongestFoldedText = 24;

/// By node of Tree::without_helpers: its head word, where that says anything.
std::vector<std::string_view> shown_head_words(const Language& language, const Tree& tree, const WordOf& word_of) {
  if (language.tags().heads.empty()) return {};
  const Tree shown = tree.without_helpers(language.grammar());
  std::vector<std::string_view> words;
  for (const uint32_t head : HeadRules(language).head_words(shown)) {
    const bool is_phrase = head != kNone && shown.nodes[words.size()].end > words.size() + 2;
    words.push_back(is_phrase ? word_of(shown.nodes[head]) : "");
  }
  return words;
}

/// The tree without its helpers, but for the marked ones.
TreeView marked_view(const Language& language, const Tree& tree, const WordOf& word_of, std::span<const Mark> marks) {
  TreeView view;
  view.nodes.reserve(tree.nodes.size());
  std::vector<uint32_t> shown_as(tree.nodes.size());
  const std::vector<std::string_view> head_words = shown_head_words(language, tree, word_of);
  auto head_word = head_words.begin();
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    const TreeNode& node = tree.nodes[index];
    const Symbol& symbol = language.grammar().symbol(node.symbol);
    const bool is_marked = !marks.empty() && marks.front().node == index;
    const uint32_t parent = shown_as[index] = node.parent == kNone ? kNone : shown_as[node.parent];
    if (symbol.is_helper() && !is_marked && index > 0) continue;
    shown_as[index] = static_cast<uint32_t>(view.nodes.size());
    view.nodes.push_back({node.is_token() ? ViewNode::Kind::Token : ViewNode::Kind::Rule, is_marked,
                          is_marked ? marks.front().label : symbol.name,
                          std::string(node.is_token() && node.symbol != kEndOfInput ? word_of(node) : ""),
                          node.production, parent, 0, node.span, node.symbol});
    if (!head_words.empty() && (!symbol.is_helper() || index == 0)) view.nodes.back().head_word = *head_word++;
    if (is_marked) marks = marks.subspan(1);
  }
  set_subtree_ends(view.nodes);
  return view;
}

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
  return marked_view(language, tree, word_of, {});
}

std::vector<TreeView> competing_views(const Language& language, std::span<const Tree> trees, const WordOf& word_of) {
  const std::vector<Reading> readings = contrast(language.syntax(), language.grammar(), trees, word_of);
  std::vector<TreeView> views;
  for (size_t index = 0; index < trees.size(); ++index) {
    TreeView& view = views.emplace_back(marked_view(language, trees[index], word_of, readings[index].marks));
    view.reading = readings[index].text;
    view.alternative = describe_alternative(language.syntax(), language.grammar(), readings[index].production);
  }
  return views;
}

}  // namespace earley
