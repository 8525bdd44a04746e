#include "server/render/tree_view.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "engine/analysis/preorder.h"
#include "engine/analysis/wording.h"
#include "engine/text/display.h"
#include "engine/workbench/heads.h"

namespace earley {
namespace {

constexpr size_t kLongestViewLabel = 60;
constexpr size_t kLongestFoldedText = 24;
constexpr size_t kCompetingViewNodes = 24;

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

/// Opens the wanted nodes breadth first while there is room, and folds the rest.
class TreeFolder {
 public:
  TreeFolder(const TreeView& view, std::vector<bool> wanted, size_t most_nodes)
      : nodes_(view.nodes),
        wanted_(std::move(wanted)),
        most_children_(std::max<size_t>(most_nodes / 3, 4)),
        is_open_(nodes_.size()),
        is_in_run_(nodes_.size()) {
    std::vector<uint32_t> queue{0};
    for (size_t next = 0; next < queue.size() && queue.size() < most_nodes; ++next) {
      if (next == 0 || wanted_[queue[next]]) open(queue[next], queue);
    }
  }

  std::vector<ViewNode> fold() const {
    std::vector<ViewNode> shown;
    std::unordered_map<uint32_t, uint32_t> shown_as{{kNone, kNone}};
    for (uint32_t index = 0, end = 0; index < nodes_.size(); index = end) {
      ViewNode node = nodes_[index];
      end = is_open_[index] ? index + 1 : node.end;
      for (; is_in_run_[index] && end < nodes_[node.parent].end && is_in_run_[end]; end = nodes_[end].end) {
        node.label.clear();
        node.span.end = nodes_[end].span.end;
      }
      if (end > index + 1) {
        node.kind = ViewNode::Kind::Folded;
        node.text = words_of(index, end);
      }
      node.parent = shown_as.at(node.parent);
      shown_as[index] = static_cast<uint32_t>(shown.size());
      shown.push_back(std::move(node));
    }
    set_subtree_ends(shown);
    return shown;
  }

 private:
  /// Of too many children, the first, the last and the first few wanted ones are shown, and the others form runs.
  void open(uint32_t node, std::vector<uint32_t>& queue) {
    is_open_[node] = true;
    std::vector<uint32_t> children;
    for (uint32_t child = node + 1; child < nodes_[node].end; child = nodes_[child].end) children.push_back(child);
    size_t shown = 0;
    for (const uint32_t child : children) {
      const bool stands_out = (wanted_[child] || nodes_[child].differs) && shown + 2 < most_children_;
      is_in_run_[child] =
          children.size() > most_children_ && !stands_out && child != children.front() && child != children.back();
      if (is_in_run_[child]) continue;
      queue.push_back(child);
      ++shown;
    }
  }

  std::string words_of(uint32_t begin, uint32_t end) const {
    std::string words;
    for (const ViewNode& node : std::span(nodes_).subspan(begin, end - begin)) {
      if (!node.text.empty()) words += (words.empty() ? "" : " ") + node.text;
    }
    return words;
  }

  const std::vector<ViewNode>& nodes_;
  std::vector<bool> wanted_;
  size_t most_children_;
  std::vector<bool> is_open_;
  std::vector<bool> is_in_run_;
};

/// By node: a hash of its subtree. A collision only folds a node that could have been open.
std::vector<uint64_t> subtree_hashes(const TreeView& view) {
  const auto mix = [](uint64_t hash, uint64_t value) { return std::rotl((hash ^ value) * 0x9E3779B97F4A7C15, 29); };
  std::vector<uint64_t> hashes(view.nodes.size(), 1);
  for (size_t index = view.nodes.size(); index-- > 0;) {
    const ViewNode& node = view.nodes[index];
    for (const uint32_t part : {node.production, node.span.begin, node.span.end}) {
      hashes[index] = mix(hashes[index], part);
    }
    if (index > 0) {
      hashes[node.parent] =
          mix(hashes[node.parent], mix(hashes[index], node.differs ? std::hash<std::string>{}(node.label) : 0));
    }
  }
  return hashes;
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

TreeView folded_view_of(const Language& language, const Tree& tree, const WordOf& word_of, size_t most_nodes) {
  TreeView view = view_of(language, tree, word_of);
  if (view.nodes.size() > most_nodes) {
    view.nodes = TreeFolder(view, std::vector<bool>(view.nodes.size(), true), most_nodes).fold();
  }
  return view;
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

std::vector<TreeView> folded_competing_views(const Language& language, std::span<const Tree> trees,
                                             const WordOf& word_of) {
  std::vector<TreeView> views = competing_views(language, trees, word_of);
  std::vector<std::vector<uint64_t>> hashes;
  std::vector<std::vector<uint64_t>> sorted;
  for (const TreeView& view : views) std::ranges::sort(sorted.emplace_back(hashes.emplace_back(subtree_hashes(view))));
  for (size_t index = 0; index < views.size(); ++index) {
    std::vector<bool> is_its_own;
    for (const uint64_t hash : hashes[index]) {
      is_its_own.push_back(
          !std::ranges::all_of(sorted, [&](const auto& other) { return std::ranges::binary_search(other, hash); }));
    }
    views[index].nodes = TreeFolder(views[index], std::move(is_its_own), kCompetingViewNodes).fold();
  }
  return views;
}

}  // namespace earley
