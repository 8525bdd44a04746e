// Makes a small view of a large tree: it opens nodes breadth first while there is room, and folds the rest.
//
// It reads the tree through a `Source`, and keeps only what it shows:
//   Node                        a handle
//   shown(node)                 its ViewNode, but for `parent` and `end`
//   is_wanted(node)             whether to open it
//   stands_out(node)            whether to show it among too many siblings
//   for_each_child(node, visit)
//   for_each_word(node, visit)  the texts of the tokens at or below it
#pragma once

#include <algorithm>
#include <utility>

#include "engine/base/preorder.h"
#include "server/render/tree_view.h"

namespace earley::inline render {

template <typename Source>
class TreeFolder {
 public:
  using Node = typename Source::Node;

  TreeFolder(Source& source, size_t most_nodes)
      : source_(source), most_nodes_(most_nodes), most_children_(std::max<size_t>(most_nodes / 3, 4)) {}

  std::vector<ViewNode> fold(Node root) && {
    entries_.push_back({root, source_.shown(root)});
    queue_.push_back(0);
    size_t next = 0;
    for (; next < queue_.size() && queue_.size() < most_nodes_; ++next) {
      if (next == 0 || source_.is_wanted(entries_[queue_[next]].node)) {
        open(queue_[next]);
      } else {
        close(entries_[queue_[next]]);
      }
    }
    for (; next < queue_.size(); ++next) close(entries_[queue_[next]]);
    return in_preorder();
  }

 private:
  /// So many bytes are kept at each end of a folded text, which is more than its excerpt shows.
  static constexpr size_t kKeptBytes = 256;

  struct Entry {
    Node node;
    ViewNode shown;
    /// Of `entries_`.
    IdRange<> children;
  };

  size_t count_children(Node node) {
    size_t count = 0;
    source_.for_each_child(node, [&](Node) { ++count; });
    return count;
  }

  /// Of too many children, the first, the last and the first few that stand out are shown, and the others form runs.
  void open(uint32_t index) {
    const Node node = entries_[index].node;
    const size_t count = count_children(node);
    const auto first = static_cast<uint32_t>(entries_.size());
    size_t position = 0;
    size_t shown = 0;
    bool follows_run = false;
    source_.for_each_child(node, [&](Node child) {
      ++position;
      const bool stands_out = shown + 2 < most_children_ && source_.stands_out(child);
      const bool is_in_run = count > most_children_ && !stands_out && position != 1 && position != count;
      if (std::exchange(follows_run, is_in_run) && is_in_run) return extend_run(entries_.back().shown, child);
      entries_.push_back({child, source_.shown(child)});
      if (is_in_run) return close(entries_.back());
      queue_.push_back(static_cast<uint32_t>(entries_.size() - 1));
      ++shown;
    });
    entries_[index].children = {first, static_cast<uint32_t>(entries_.size())};
  }

  void close(Entry& entry) {
    if (count_children(entry.node) == 0) return;
    entry.shown.kind = ViewNode::Kind::Folded;
    add_words(entry.node, entry.shown.text);
  }

  void extend_run(ViewNode& run, Node node) {
    run.kind = ViewNode::Kind::Folded;
    run.label.clear();
    run.span.end = source_.shown(node).span.end;
    add_words(node, run.text);
  }

  void add_words(Node node, std::string& text) {
    source_.for_each_word(node, [&](std::string_view word) {
      if (!text.empty() && !word.empty()) text += ' ';
      text += word;
      if (text.size() > 4 * kKeptBytes) text.erase(kKeptBytes, text.size() - 2 * kKeptBytes);
    });
  }

  std::vector<ViewNode> in_preorder() {
    std::vector<ViewNode> nodes;
    for (std::vector<std::pair<uint32_t, uint32_t>> pending{{0, kNone}}; !pending.empty();) {
      const auto [index, parent] = pending.back();
      pending.pop_back();
      const IdRange<> children = entries_[index].children;
      for (uint32_t child = children.limit; child-- > children.first;) pending.emplace_back(child, nodes.size());
      nodes.push_back(std::move(entries_[index].shown));
      nodes.back().parent = parent;
    }
    set_subtree_ends(nodes);
    return nodes;
  }

  Source& source_;
  size_t most_nodes_;
  size_t most_children_;
  std::vector<Entry> entries_;
  /// The entries that stand by themselves, level by level.
  std::vector<uint32_t> queue_;
};

}  // namespace earley::inline render
