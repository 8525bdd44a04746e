#include "server/render/folded_view.h"

#include <algorithm>
#include <functional>
#include <set>

#include "engine/base/sequence_set.h"
#include "engine/base/step_budget.h"
#include "server/render/shown_tree.h"
#include "server/render/tool_view.h"
#include "server/render/tree_folder.h"

namespace earley::inline render {
namespace {

constexpr size_t kCompetingViewNodes = 24;
/// Below a node that the reader has unfolded, so that the next few steps down need no request.
constexpr size_t kNodesBelowUnfolded = 60;

/// A tree that is built, for TreeFolder.
struct TreeToFold {
  using Node = uint32_t;

  const ShownTree& tree;
  std::function<bool(Node)> is_wanted;
  /// Whether it is shown among too many siblings. By default the wanted ones are.
  std::function<bool(Node)> is_in_view = is_wanted;

  ViewNode shown(Node node) const { return tree.shown(node); }
  bool stands_out(Node node) const { return tree.mark_of(node) != nullptr || is_in_view(node); }

  template <typename Visit>
  void for_each_child(Node node, Visit visit) const {
    for (Node below = node + 1; below < tree.nodes()[node].end;) {
      const bool is_child = tree.is_shown(below);
      if (is_child) visit(below);
      below = is_child ? tree.nodes()[below].end : below + 1;
    }
  }
  template <typename Visit>
  void for_each_word(Node node, Visit visit) const {
    for (Node below = node; below < tree.nodes()[node].end; ++below) visit(tree.word_of(below));
  }
};

/// The only tree of a forest, read in place, for TreeFolder. Shared empty nodes can make a tree far larger than its
/// forest, and then it gives up.
class ForestToFold {
 public:
  using Node = Child;

  ForestToFold(const Grammar& written, const Forest& forest, std::string_view text)
      : written_(written),
        forest_(forest),
        text_(text),
        budget_(kStepsPerPacking * forest.packings.size() + kMaxRepeatedNodes) {}

  bool gave_up() const { return budget_.exhausted(); }

  Node root() const {
    NodeId node = forest_.root;
    while (production_of(node) == kNone) node = forest_.packings[node].right.node();
    return Child::of_node(node);
  }

  /// Whether the tree has more than so many nodes.
  bool exceeds(size_t most_nodes) {
    size_t count = 0;
    walk(root(), [&](Child child) { return (count += is_shown(child) ? 1 : 0) < most_nodes; });
    return count >= most_nodes;
  }

  ViewNode shown(Node node) const {
    const SymbolId symbol = node.is_token() ? forest_.tokens[node.token()].terminal : symbol_of(node.node());
    return {.kind = node.is_token() ? ViewNode::Kind::Token : ViewNode::Kind::Rule,
            .label = written_.symbol(symbol).name,
            .text = std::string(node.is_token() ? word_of(node) : ""),
            .production = node.is_token() ? kNone : production_of(node.node()),
            .symbol = symbol};
  }
  static bool is_wanted(Node /*node*/) { return true; }
  static bool stands_out(Node /*node*/) { return true; }

  template <typename Visit>
  void for_each_child(Node node, Visit visit) {
    walk(node, [&](Child child) {
      if (!is_shown(child)) return true;
      visit(child);
      return false;
    });
  }
  template <typename Visit>
  void for_each_word(Node node, Visit visit) {
    if (node.is_token()) visit(word_of(node));
    walk(node, [&](Child child) {
      if (child.is_token()) visit(word_of(child));
      return true;
    });
  }

 private:
  /// A packing has two children, and the folder passes it a few times.
  static constexpr uint64_t kStepsPerPacking = 16;

  /// kNone for a node that only links copies of a rule.
  ProductionId production_of(NodeId node) const {
    return forest_.grammar->production(forest_.production(node)).written;
  }
  SymbolId symbol_of(NodeId node) const { return forest_.grammar->symbol(forest_.symbol(node)).written; }

  bool is_shown(Child child) const {
    return child.is_token() || (!forest_.is_prefix(child.node()) && production_of(child.node()) != kNone &&
                                !written_.symbol(symbol_of(child.node())).is_helper());
  }

  std::string_view word_of(Child child) const {
    const Token& token = forest_.tokens[child.token()];
    return token.terminal == kEndOfInput ? "" : token.span.in(text_);
  }

  /// What is below `top`, in preorder. It goes into a node if `enters` says so, which may start another walk.
  template <typename Enters>
  void walk(Child top, Enters enters) {
    const size_t floor = pending_.size();
    push_children(top);
    while (pending_.size() > floor) {
      const Child child = pending_.back();
      pending_.pop_back();
      if (budget_.spend(1) && enters(child)) push_children(child);
    }
  }

  void push_children(Child parent) {
    if (!parent.is_node()) return;
    for (const Child child : {forest_.packings[parent.node()].right, forest_.packings[parent.node()].left}) {
      if (!child.is_none()) pending_.push_back(child);
    }
  }

  const Grammar& written_;
  const Forest& forest_;
  std::string_view text_;
  StepBudget budget_;
  std::vector<Child> pending_;
};

/// By node that is shown: a hash of what is shown of its subtree. A collision only folds a node that could have been
/// open.
std::vector<uint64_t> subtree_hashes(const ShownTree& tree) {
  std::vector<uint64_t> hashes(tree.nodes().size());
  for (auto index = static_cast<uint32_t>(hashes.size()); index-- > 0;) {
    if (!tree.is_shown(index)) continue;
    const TreeNode& node = tree.nodes()[index];
    uint64_t hash = mix_hash(mix_hash(node.production, node.span.begin), node.span.end);
    TreeToFold{tree}.for_each_child(index, [&](uint32_t child) {
      const Mark* const mark = tree.mark_of(child);
      hash = mix_hash(mix_hash(hash, hashes[child]), mark != nullptr ? std::hash<std::string>{}(mark->label) : 0);
    });
    hashes[index] = hash;
  }
  return hashes;
}

class SubtreeSet {
 public:
  explicit SubtreeSet(const ShownTree& tree) : hashes_(subtree_hashes(tree)), sorted_(hashes_) {
    std::ranges::sort(sorted_);
  }

  /// Competing trees mostly begin and end alike, so the same place from either end is tried first.
  bool has(const SubtreeSet& other, uint32_t node) const {
    const uint64_t hash = other.hashes_[node];
    const size_t from_end = other.hashes_.size() - node;
    return (node < hashes_.size() && hashes_[node] == hash) ||
           (from_end <= hashes_.size() && hashes_[hashes_.size() - from_end] == hash) ||
           std::ranges::binary_search(sorted_, hash);
  }

 private:
  std::vector<uint64_t> hashes_;
  std::vector<uint64_t> sorted_;
};

/// The lowest rule that is above all the marks and around these words.
uint32_t rule_above_marks(const ShownTree& tree, std::span<const Mark> marks, Span words) {
  if (marks.empty()) return 0;
  uint32_t node = marks.front().node;
  const auto is_above = [&] {
    return tree.is_shown(node) && tree.mark_of(node) == nullptr && marks.back().node < tree.nodes()[node].end &&
           tree.nodes()[node].span.contains(words);
  };
  while (node != 0 && !is_above()) node = tree.nodes()[node].parent;
  return node;
}

/// With `contested` words, each view starts just above them.
std::vector<TreeView> folded_views(const Language& language, std::span<const Tree> trees,
                                   std::span<const Reading> readings, const WordOf& word_of,
                                   std::optional<Span> contested = {}) {
  std::vector<ShownTree> shown;
  std::vector<SubtreeSet> subtrees;
  for (size_t index = 0; index < trees.size(); ++index) {
    subtrees.emplace_back(shown.emplace_back(language, trees[index], word_of, readings[index].marks));
  }
  std::vector<TreeView> views;
  for (size_t index = 0; index < trees.size(); ++index) {
    const auto is_its_own = [&](uint32_t node) {
      return !std::ranges::all_of(subtrees, [&](const SubtreeSet& set) { return set.has(subtrees[index], node); });
    };
    TreeToFold source{shown[index], is_its_own};
    const uint32_t top = contested ? rule_above_marks(shown[index], readings[index].marks, *contested) : 0;
    views.push_back(view_of_reading(language, readings[index], TreeFolder(source, kCompetingViewNodes).fold(top)));
  }
  return views;
}

std::string standing_text(const Language& language, const Standing& standing) {
  return describe_standing(standing) + (standing.preferred_by.empty() ? "" : ' ' + tool_mark(language));
}

/// Breadth first, until about `room` nodes are in view.
void want_below(const ShownTree& tree, uint32_t top, size_t room, std::vector<bool>& wanted) {
  std::vector<uint32_t> queue{top};
  for (size_t next = 0; next < queue.size() && queue.size() < room; ++next) {
    const uint32_t node = queue[next];
    wanted[node] = true;
    TreeToFold{tree}.for_each_child(node, [&](uint32_t child) { queue.push_back(child); });
  }
}

/// Unless more than `room` closed nodes are in the way.
void want_way_to(const Tree& tree, uint32_t node, size_t room, std::vector<bool>& wanted) {
  std::vector<uint32_t> way;
  for (; node != kNone && !wanted[node] && way.size() <= room; node = tree.nodes[node].parent) way.push_back(node);
  if (way.size() > room) return;
  for (const uint32_t above : way) wanted[above] = true;
}

}  // namespace

TreeView folded_view_of(const Language& language, const Tree& tree, const WordOf& word_of, size_t most_nodes) {
  const ShownTree shown(language, tree, word_of);
  size_t count = 0;
  for (uint32_t node = 0; node < tree.nodes.size(); ++node) count += shown.is_shown(node) ? 1 : 0;
  if (count <= most_nodes) return {shown.whole()};
  TreeToFold source{shown, [](uint32_t) { return true; }};
  return {TreeFolder(source, most_nodes).fold(0)};
}

TreeView folded_view_of(const Language& language, const Forest& forest, std::string_view text, size_t most_nodes) {
  // A head word can come from anywhere below its node.
  if (ForestToFold source(language.grammar(), forest, text);
      language.tags().heads.empty() && source.exceeds(most_nodes)) {
    TreeView view{TreeFolder(source, most_nodes).fold(source.root())};
    if (!source.gave_up()) return view;
  }
  return folded_view_of(language, Trees(forest).at(0), words_in(text), most_nodes);
}

std::vector<TreeView> folded_competing_views(const Language& language, std::span<const Tree> trees,
                                             const WordOf& word_of) {
  return folded_views(language, trees, contrast(language.syntax(), language.grammar(), trees, word_of), word_of);
}

std::vector<TreeView> first_views(const ReadingList& readings, size_t most) {
  const BestReadings& first = readings.first();
  const std::span<const Tree> trees = std::span(first.trees).first(std::min(most, first.trees.size()));
  std::vector<Reading> captions;
  Span contested{kNone, 0};
  for (const Tree& tree : trees) {
    for (const Mark& mark : captions.emplace_back(readings.caption_of(tree)).marks) {
      const Span span = tree.nodes[mark.node].span;
      contested = {std::min(contested.begin, span.begin), std::max(contested.end, span.end)};
    }
  }
  std::vector<TreeView> views =
      folded_views(readings.language(), trees, captions, words_in(readings.text()), contested);
  for (size_t index = 0; index < views.size(); ++index) {
    views[index].standing = standing_text(readings.language(), first.standings[index]);
  }
  return views;
}

uint32_t top_of_part(const Grammar& grammar, const Tree& tree, const TreePart& part) {
  uint32_t top = 0;
  for (uint32_t index = 1; part.words && index < tree.nodes.size(); ++index) {
    const TreeNode& node = tree.nodes[index];
    const bool is_rule = !node.is_token() && !grammar.symbol(node.symbol).is_helper();
    if (is_rule && node.span.contains(*part.words) && node.span.size() < tree.nodes[top].span.size()) top = index;
  }
  return top;
}

TreeView part_view_of(const ReadingList& readings, const Tree& tree, const Standing& standing, const TreePart& part) {
  const Language& language = readings.language();
  const Reading caption = readings.caption_of(tree);
  const WordOf word_of = words_in(readings.text());
  const ShownTree shown(language, tree, word_of, caption.marks);
  const uint32_t top = top_of_part(language.grammar(), tree, part);

  std::vector<bool> wanted(tree.nodes.size());
  want_below(shown, top, part.most_nodes / 2, wanted);
  const std::set<Span> unfolded(part.unfolded.begin(), part.unfolded.end());
  for (uint32_t node = top; node < tree.nodes[top].end; ++node) {
    const bool is_unfolded = shown.is_shown(node) && unfolded.contains(tree.nodes[node].span);
    if (is_unfolded) want_below(shown, node, kNodesBelowUnfolded, wanted);
  }
  for (const Mark& mark : caption.marks) want_way_to(tree, mark.node, part.most_nodes / 8, wanted);

  TreeToFold source{shown, [&](uint32_t node) -> bool { return wanted[node]; },
                    [&](uint32_t node) {
                      const Span span = tree.nodes[node].span;
                      return !part.words || (span.end >= part.words->begin && span.begin <= part.words->end);
                    }};
  std::vector<ViewNode> nodes = TreeFolder(source, part.most_nodes).fold(top);
  TreeView view =
      caption.text.empty() ? TreeView{std::move(nodes)} : view_of_reading(language, caption, std::move(nodes));
  view.standing = standing_text(language, standing);
  return view;
}

std::vector<TreeView> ranked_views(const Language& language, const BestReadings& best, const WordOf& word_of) {
  std::vector<TreeView> views = folded_competing_views(language, best.trees, word_of);
  for (size_t index = 0; index < views.size(); ++index) {
    views[index].standing = standing_text(language, best.standings[index]);
  }
  return views;
}

}  // namespace earley::inline render
