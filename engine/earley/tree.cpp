#include "engine/earley/tree.h"

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <unordered_set>
#include <utility>

#include "engine/earley/tree_walk.h"

namespace earley::inline parsing {
namespace {

/// Goes through the tree that a picker describes. After `most_nodes` it abridges the rest, or stops.
template <typename Visitor>
class ForestWalker {
 public:
  enum class PastLimit : uint8_t { Abridge, Stop };

  ForestWalker(const Forest& forest, const Picker& pick, Visitor& visitor, uint64_t most_nodes, PastLimit past_limit)
      : forest_(forest),
        grammar_(*forest.grammar),
        pick_(pick),
        visitor_(visitor),
        nodes_left_(most_nodes),
        past_limit_(past_limit) {}

  /// Whether it stayed within the limit.
  bool walk(NodeId root, uint64_t passed) && {
    tasks_.push_back({Child::of_node(root), passed});
    while (!tasks_.empty() && !(is_abridged_ && past_limit_ == PastLimit::Stop)) {
      const Task task = tasks_.back();
      tasks_.pop_back();
      if (task.closes) {
        if (is_abridged_ && task.passed == words_) empty_nodes_.insert(task.child.node());
        visitor_.close();
      } else if (task.child.is_token()) {
        const Token& token = forest_.tokens[task.child.token()];
        if (token.terminal != kEndOfInput && !token.span.empty()) ++words_;
        visitor_.token(token);
      } else if (task.child.is_node()) {
        expand(task.child.node(), task.passed);
      }
    }
    return !is_abridged_;
  }

 private:
  struct Task {
    Child child;
    /// For the picker. In a task that closes a node: the words before that node.
    uint64_t passed = 0;
    bool closes = false;
  };

  void expand(NodeId node, uint64_t passed) {
    is_abridged_ = is_abridged_ || nodes_left_-- == 0;
    const Pick pick = is_abridged_ ? Pick{node} : pick_(node, passed);
    const Packing& packing = forest_.packings[pick.packing];
    if (!forest_.is_prefix(node)) {
      const Production& production = grammar_.production(forest_.production(pick.packing));
      // A production that only links copies of a rule is no part of the grammar as written.
      if (production.written != kNone) {
        visitor_.open(grammar_.symbol(production.lhs).written, production.written);
        tasks_.push_back({Child::of_node(node), words_, true});
        if (is_abridged_ && empty_nodes_.contains(node)) return;
      }
    }
    tasks_.push_back({packing.right, pick.right});
    tasks_.push_back({packing.left, pick.left});
  }

  const Forest& forest_;
  const Grammar& grammar_;
  const Picker& pick_;
  Visitor& visitor_;
  uint64_t nodes_left_;
  PastLimit past_limit_;
  bool is_abridged_ = false;
  std::vector<Task> tasks_;
  /// The tokens so far that have a text.
  uint64_t words_ = 0;
  std::unordered_set<NodeId> empty_nodes_;
};

class TreeBuilder final : public TreeVisitor {
 public:
  TreeBuilder(Tree& tree, uint32_t offset) : nodes_(tree.nodes), offset_(offset) {}

  void open(SymbolId symbol, ProductionId production) override { open_ = add({symbol, production, open_}); }

  void token(const Token& token) override {
    const Span span = token.terminal == kEndOfInput ? Span{offset_, offset_} : token.span;
    const uint32_t index = add({token.terminal, kNone, open_, 0, span});
    nodes_[index].end = index + 1;
    for (uint32_t above = open_; above != kNone && above >= first_unstarted_; above = nodes_[above].parent) {
      nodes_[above].span.begin = span.begin;
    }
    first_unstarted_ = index + 1;
    offset_ = span.end;
  }

  void close() override {
    TreeNode& closed = nodes_[open_];
    closed.end = static_cast<uint32_t>(nodes_.size());
    closed.span.end = offset_;
    if (open_ >= first_unstarted_) closed.span.begin = offset_;
    open_ = closed.parent;
  }

 private:
  uint32_t add(const TreeNode& node) {
    nodes_.push_back(node);
    return static_cast<uint32_t>(nodes_.size() - 1);
  }

  std::vector<TreeNode>& nodes_;
  uint32_t open_ = kNone;
  /// The nodes from here on have no token yet.
  uint32_t first_unstarted_ = 0;
  /// The end of the last token.
  uint32_t offset_;
};

// First comes the first tree of each packing, then the rest of those with few trees, then the others in turn. So the
// index shrinks at every fork, and a cycle is left once it reaches 0.
Pick pick_by_number(const Forest& forest, const ClampedCounts& counts, bool has_cycle, NodeId node, uint64_t index) {
  const auto within = [&](NodeId packing, uint64_t inner) {
    const uint64_t right_trees = counts.of(forest.packings[packing].right);
    return Pick{packing, inner / right_trees, inner % right_trees};
  };
  if (!forest.forks(node)) return within(node, index);
  std::vector<NodeId> packings = forest.packings_of(node);
  if (has_cycle) std::iter_swap(packings.begin(), std::ranges::find(packings, node));
  if (index < packings.size()) return {packings[index]};
  index -= packings.size();
  std::vector<NodeId> endless;
  for (const NodeId at : packings) {
    const uint64_t trees = counts.of(forest.packings[at]);
    if (trees == UINT64_MAX) {
      endless.push_back(at);
    } else if (index < trees - 1) {
      return within(at, index + 1);
    } else {
      index -= trees - 1;
    }
  }
  if (endless.empty()) throw std::out_of_range("there is no tree with that number");
  return within(endless[index % endless.size()], 1 + index / endless.size());
}

bool has_subtree(const Tree& whole, const Tree& part) {
  const auto is_same = [](const TreeNode& one, const TreeNode& other) {
    return one.symbol == other.symbol && one.production == other.production &&
           (one.span == other.span || (one.span.empty() && other.span.empty()));
  };
  for (size_t root = 0; root < whole.nodes.size(); ++root) {
    const std::span<const TreeNode> subtree = std::span(whole.nodes).subspan(root, whole.nodes[root].end - root);
    if (std::ranges::equal(subtree, part.nodes, is_same)) return true;
  }
  return false;
}

}  // namespace

bool move_to_front(const Tree& whole, std::span<Tree> parts) {
  const auto chosen = std::ranges::find_if(parts, [&](const Tree& part) { return has_subtree(whole, part); });
  if (chosen == parts.end()) return false;
  std::rotate(parts.begin(), chosen, chosen + 1);
  return true;
}

std::vector<uint32_t> Tree::children(uint32_t node) const {
  std::vector<uint32_t> found;
  for (uint32_t child = node + 1; child < nodes[node].end; child = nodes[child].end) found.push_back(child);
  return found;
}

Tree Tree::without_helpers(const Grammar& grammar) const {
  Tree result{.abridged = abridged};
  // By node: how many before it are kept, and the nearest kept node at or above it.
  std::vector<uint32_t> kept_before(nodes.size() + 1);
  std::vector<uint32_t> kept_as(nodes.size());
  for (uint32_t index = 0; index < nodes.size(); ++index) {
    TreeNode node = nodes[index];
    if (node.parent != kNone) node.parent = kept_as[node.parent];
    kept_as[index] = node.parent;
    if (index == 0 || !grammar.symbol(node.symbol).is_helper()) {
      kept_as[index] = kept_before[index];
      result.nodes.push_back(node);
    }
    kept_before[index + 1] = static_cast<uint32_t>(result.nodes.size());
  }
  for (TreeNode& node : result.nodes) node.end = kept_before[node.end];
  return result;
}

std::vector<Token> Tree::tokens() const {
  std::vector<Token> cut;
  for (const TreeNode& node : nodes) {
    if (node.is_token() && node.symbol != kEndOfInput) cut.push_back({node.symbol, node.span});
  }
  return cut;
}

size_t Tree::token_count() const {
  return std::ranges::count_if(nodes,
                               [](const TreeNode& node) { return node.is_token() && node.symbol != kEndOfInput; });
}

Tree build_tree(const Forest& forest, NodeId node, uint64_t passed, const Picker& pick, uint32_t offset) {
  using Walker = ForestWalker<TreeBuilder>;
  Tree tree;
  TreeBuilder builder(tree, offset);
  tree.abridged = !Walker(forest, pick, builder, forest.packings.size() + kMaxRepeatedNodes, Walker::PastLimit::Abridge)
                       .walk(node, passed);
  return tree;
}

size_t count_tokens(const Forest& forest) {
  if (!forest.is_sentence()) return 0;
  if (forest.is_stream) return forest.tokens.size() - 1;
  // Only empty nodes are met twice.
  std::vector<bool> seen(forest.packings.size());
  std::vector<NodeId> pending{forest.root};
  size_t count = 0;
  while (!pending.empty()) {
    const Packing& packing = forest.packings[pending.back()];
    pending.pop_back();
    for (const Child child : {packing.left, packing.right}) {
      if (child.is_token() && forest.tokens[child.token()].terminal != kEndOfInput) ++count;
      if (!child.is_node() || seen[child.node()]) continue;
      seen[child.node()] = true;
      pending.push_back(child.node());
    }
  }
  return count;
}

Trees::Trees(const Forest& forest) : Trees(forest, bottom_up(forest)) {}

Trees::Trees(const Forest& forest, const ForestOrder& order)
    : forest_(&forest), counts_(forest, order), has_cycle_(order.has_cycle) {}

Tree Trees::at(uint64_t index) const {
  return build_tree(*forest_, forest_->root, index,
                    [this](NodeId node, uint64_t passed) { return pick(node, passed); });
}

Pick Trees::pick(NodeId node, uint64_t index) const {
  return pick_by_number(*forest_, counts_, has_cycle_, node, index);
}

TreeWalk walk_of(const Forest& forest, uint64_t index) {
  Picker pick = [](NodeId node, uint64_t) { return Pick{node}; };
  if (forest.may_fork) {
    const ForestOrder order = bottom_up(forest);
    pick = [&forest, counts = std::make_shared<const ClampedCounts>(forest, order), has_cycle = order.has_cycle](
               NodeId node, uint64_t passed) { return pick_by_number(forest, *counts, has_cycle, node, passed); };
  }
  const auto walk = [&forest, pick = std::move(pick), index](TreeVisitor& visitor) {
    using Walker = ForestWalker<TreeVisitor>;
    const uint64_t most_nodes = kMaxWalkedNodesForAPacking * forest.packings.size() + kMaxRepeatedNodes;
    return Walker(forest, pick, visitor, most_nodes, Walker::PastLimit::Stop).walk(forest.root, index);
  };
  // A dry run, so that no caller prints half a tree.
  TreeVisitor nobody;
  return walk(nobody) ? TreeWalk(walk) : TreeWalk();
}

TreeWalk walk_of(const Tree& tree) {
  return [&nodes = tree.nodes](TreeVisitor& visitor) {
    for (uint32_t index = 0; index < nodes.size(); ++index) {
      const TreeNode& node = nodes[index];
      node.is_token() ? visitor.token({node.symbol, node.span}) : visitor.open(node.symbol, node.production);
      for (uint32_t open = node.is_token() ? node.parent : index; open != kNone && nodes[open].end == index + 1;
           open = nodes[open].parent) {
        visitor.close();
      }
    }
  };
}

}  // namespace earley::inline parsing
