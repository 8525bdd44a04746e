#include "server/render/folded_view.h"

#include <algorithm>

#include "engine/grammar/sequence_set.h"
#include "engine/grammar/step_budget.h"
#include "server/render/tree_folder.h"

namespace earley {
namespace {

constexpr size_t kCompetingViewNodes = 24;

/// A whole view, for TreeFolder.
struct ViewToFold {
  using Node = uint32_t;

  const std::vector<ViewNode>& nodes;
  std::vector<bool> wanted;

  ViewNode shown(Node node) const { return nodes[node]; }
  bool is_wanted(Node node) const { return wanted[node]; }
  bool stands_out(Node node) const { return wanted[node] || nodes[node].differs; }

  template <typename Visit>
  void for_each_child(Node node, Visit visit) const {
    for (Node child = node + 1; child < nodes[node].end; child = nodes[child].end) visit(child);
  }
  template <typename Visit>
  void for_each_word(Node node, Visit visit) const {
    for (Node below = node; below < nodes[node].end; ++below) visit(nodes[below].text);
  }
};

void fold_view(TreeView& view, std::vector<bool> wanted, size_t most_nodes) {
  ViewToFold source{view.nodes, std::move(wanted)};
  view.nodes = TreeFolder(source, most_nodes).fold(0);
}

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

/// By node: a hash of its subtree. A collision only folds a node that could have been open.
std::vector<uint64_t> subtree_hashes(const TreeView& view) {
  std::vector<uint64_t> hashes(view.nodes.size(), 1);
  for (size_t index = view.nodes.size(); index-- > 0;) {
    const ViewNode& node = view.nodes[index];
    for (const uint32_t part : {node.production, node.span.begin, node.span.end}) {
      hashes[index] = mix_hash(hashes[index], part);
    }
    if (index == 0) continue;
    const uint64_t mark = node.differs ? std::hash<std::string>{}(node.label) : 0;
    hashes[node.parent] = mix_hash(hashes[node.parent], mix_hash(hashes[index], mark));
  }
  return hashes;
}

}  // namespace

TreeView folded_view_of(const Language& language, const Tree& tree, const WordOf& word_of, size_t most_nodes) {
  TreeView view = view_of(language, tree, word_of);
  if (view.nodes.size() > most_nodes) fold_view(view, std::vector<bool>(view.nodes.size(), true), most_nodes);
  return view;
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
    fold_view(views[index], std::move(is_its_own), kCompetingViewNodes);
  }
  return views;
}

std::vector<TreeView> ranked_views(const Language& language, const BestReadings& best, const WordOf& word_of) {
  std::vector<TreeView> views = folded_competing_views(language, best.trees, word_of);
  for (size_t index = 0; index < views.size(); ++index) {
    views[index].standing = describe_standing(best.standings[index]);
  }
  return views;
}

}  // namespace earley
