#include "server/render/shown_tree.h"

#include <algorithm>

#include "engine/analysis/heads.h"
#include "engine/base/preorder.h"
#include "engine/frontend/wording.h"

namespace earley::inline render {

ShownTree::ShownTree(const Language& language, const Tree& tree, const WordOf& word_of, std::span<const Mark> marks)
    : grammar_(language.grammar()), tree_(tree), word_of_(word_of), marks_(marks) {
  if (!language.tags().heads.empty()) find_head_words(language);
}

void ShownTree::find_head_words(const Language& language) {
  const Tree plain = tree_.without_helpers(grammar_);
  const std::vector<uint32_t> heads = HeadRules(language).head_words(plain);
  head_words_.resize(nodes().size());
  for (uint32_t node = 0, kept = 0; node < nodes().size(); ++node) {
    if (node > 0 && grammar_.symbol(nodes()[node].symbol).is_helper()) continue;
    const bool is_phrase = heads[kept] != kNone && plain.nodes[kept].end > kept + 2;
    if (is_phrase) head_words_[node] = word_of_(plain.nodes[heads[kept]]);
    ++kept;
  }
}

bool ShownTree::is_shown(uint32_t node) const {
  return node == 0 || !grammar_.symbol(nodes()[node].symbol).is_helper() || mark_of(node) != nullptr;
}

const Mark* ShownTree::mark_of(uint32_t node) const {
  const auto found = std::ranges::lower_bound(marks_, node, {}, &Mark::node);
  return found != marks_.end() && found->node == node ? &*found : nullptr;
}

std::string_view ShownTree::word_of(uint32_t node) const {
  return nodes()[node].is_token() && nodes()[node].symbol != kEndOfInput ? word_of_(nodes()[node]) : "";
}

ViewNode ShownTree::shown(uint32_t node) const {
  const TreeNode& source = nodes()[node];
  const Mark* const mark = mark_of(node);
  return {.kind = source.is_token() ? ViewNode::Kind::Token : ViewNode::Kind::Rule,
          .differs = mark != nullptr,
          .label = mark != nullptr ? mark->label : grammar_.symbol(source.symbol).name,
          .text = std::string(word_of(node)),
          .production = source.production,
          .span = source.span,
          .symbol = source.symbol,
          .head_word = std::string(head_words_.empty() ? "" : head_words_[node])};
}

std::vector<ViewNode> ShownTree::whole() const {
  std::vector<ViewNode> view;
  view.reserve(nodes().size());
  std::vector<uint32_t> shown_as(nodes().size());
  for (uint32_t node = 0; node < nodes().size(); ++node) {
    const uint32_t parent = node == 0 ? kNone : shown_as[nodes()[node].parent];
    shown_as[node] = parent;
    if (!is_shown(node)) continue;
    shown_as[node] = static_cast<uint32_t>(view.size());
    view.emplace_back(shown(node)).parent = parent;
  }
  set_subtree_ends(view);
  return view;
}

TreeView view_of_reading(const Language& language, const Reading& reading, std::vector<ViewNode> nodes) {
  return {std::move(nodes), reading.text,
          describe_alternative(language.syntax(), language.grammar(), reading.production)};
}

}  // namespace earley::inline render
