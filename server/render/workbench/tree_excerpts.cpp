#include "server/render/workbench/tree_excerpts.h"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "engine/ambiguity/flaws/fingerprints.h"
#include "engine/base/hash_index.h"
#include "engine/base/preorder.h"

namespace earley::inline render {

namespace {

/// Of a folded node: so many words at either end.
constexpr size_t kWordsAtFoldedEnd = 3;
/// Of the children that both trees have at either end of the part that differs.
constexpr size_t kChildrenOfContext = 2;
constexpr size_t kMostExcerptNodes = 120;

/// A tree whose subtrees are compared by their hashes.
class HashedTree {
 public:
  explicit HashedTree(const BracketTree& tree) : nodes_(tree.nodes), hashes_(nodes_.size()) {
    for (size_t index = nodes_.size(); index-- > 0;) {
      const BracketNode& node = nodes_[index];
      hashes_[index] =
          mix_hash(mix_hash(mix_hash(hashes_[index], stable_hash(node.text)), node.where.begin), node.where.end);
      if (node.parent != kNone) hashes_[node.parent] = mix_hash(hashes_[node.parent], hashes_[index]);
    }
    all_.insert(hashes_.begin(), hashes_.end());
  }

  const BracketNode& node(uint32_t index) const { return nodes_[index]; }

  /// The node's first child that the other tree lacks, or kNone.
  uint32_t first_own_child(uint32_t parent, const HashedTree& other) const {
    const std::vector<uint32_t> own = own_children(parent, other);
    return own.empty() ? kNone : own.front();
  }

  std::string excerpt_at(uint32_t top, const HashedTree& other) const {
    BracketTree shown;
    // A node and the index of its parent in `shown`. kNone stands for what is left out.
    std::vector<std::pair<uint32_t, uint32_t>> pending{{top, kNone}};
    while (!pending.empty()) {
      const auto [index, parent] = pending.back();
      pending.pop_back();
      if (index == kNone) {
        shown.add("…", true, parent);
        continue;
      }
      const uint32_t added = shown.add(nodes_[index].text, nodes_[index].is_word, parent);
      const bool is_folded = index != top && (other.all_.contains(hashes_[index]) || added > kMostExcerptNodes);
      const std::vector<uint32_t> parts = is_folded ? end_words(index) : children_near_change(index, other);
      for (auto part = parts.rbegin(); part != parts.rend(); ++part) pending.emplace_back(*part, added);
    }
    set_subtree_ends(shown.nodes);
    return write_bracket_tree(shown);
  }

 private:
  std::vector<uint32_t> children(uint32_t parent) const {
    std::vector<uint32_t> all;
    for (uint32_t child = parent + 1; child < nodes_[parent].end; child = nodes_[child].end) all.push_back(child);
    return all;
  }

  std::vector<uint32_t> own_children(uint32_t parent, const HashedTree& other) const {
    std::vector<uint32_t> own = children(parent);
    std::erase_if(own, [&](uint32_t child) { return other.all_.contains(hashes_[child]); });
    return own;
  }

  std::vector<uint32_t> end_words(uint32_t top) const {
    std::vector<uint32_t> words;
    for (uint32_t index = top + 1; index < nodes_[top].end; ++index) {
      if (nodes_[index].is_word) words.push_back(index);
    }
    if (words.size() > 2 * kWordsAtFoldedEnd + 1)
      words.insert(words.erase(words.begin() + kWordsAtFoldedEnd, words.end() - kWordsAtFoldedEnd), kNone);
    return words;
  }

  std::vector<uint32_t> children_near_change(uint32_t parent, const HashedTree& other) const {
    std::vector<uint32_t> all = children(parent);
    const uint32_t own = first_own_child(parent, other);
    const size_t change = own == kNone ? 0 : std::ranges::find(all, own) - all.begin();
    if (const size_t end = change + 3 * kChildrenOfContext; end + 1 < all.size()) {
      all.resize(end);
      all.push_back(kNone);
    }
    if (change > kChildrenOfContext + 1)
      all.insert(all.erase(all.begin(), all.begin() + static_cast<ptrdiff_t>(change - kChildrenOfContext)), kNone);
    return all;
  }

  const std::vector<BracketNode>& nodes_;
  std::vector<uint64_t> hashes_;
  std::unordered_set<uint64_t> all_;
};

}  // namespace

TreeExcerpts differing_parts(const std::array<BracketTree, 2>& trees) {
  const std::array hashed{HashedTree(trees[0]), HashedTree(trees[1])};
  std::array<uint32_t, 2> tops{0, 0};
  Span where = hashed[0].node(0).where;
  while (true) {
    const std::array own{hashed[0].first_own_child(tops[0], hashed[1]), hashed[1].first_own_child(tops[1], hashed[0])};
    if (own[0] == kNone || own[1] == kNone) break;
    const BracketNode& one = hashed[0].node(own[0]);
    const BracketNode& other = hashed[1].node(own[1]);
    where = std::min(one.where, other.where);
    if (one.is_word || other.is_word || one.where != other.where || one.text != other.text) break;
    tops = own;
  }
  return {where, {hashed[0].excerpt_at(tops[0], hashed[1]), hashed[1].excerpt_at(tops[1], hashed[0])}};
}

BracketTree without_chains(const BracketTree& tree) {
  BracketTree shorter;
  // By node: the nearest at or above it that is kept.
  std::vector<uint32_t> kept;
  for (const BracketNode& node : tree.nodes) {
    const uint32_t parent = node.parent == kNone ? kNone : kept[node.parent];
    const size_t child = kept.size() + 1;
    const bool is_link = child < node.end && tree.nodes[child].end == node.end && !tree.nodes[child].is_word;
    kept.push_back(is_link ? parent : shorter.add(node.text, node.is_word, parent, node.where));
  }
  set_subtree_ends(shorter.nodes);
  return shorter;
}

}  // namespace earley::inline render
