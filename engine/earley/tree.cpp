#include "engine/earley/tree.h"

#include <algorithm>
#include <stdexcept>
#include <unordered_set>

namespace earley::inline parsing {
namespace {

class TreeBuilder {
 public:
  TreeBuilder(const Forest& forest, const Picker& pick, uint32_t offset)
      : forest_(forest), grammar_(*forest.grammar), pick_(pick), offset_(offset) {}

  Tree build(NodeId root, uint64_t passed) && {
    tasks_.push_back({Child::of_node(root), passed});
    while (!tasks_.empty()) {
      const Task task = tasks_.back();
      tasks_.pop_back();
      if (task.closes) {
        close(task.child.node());
      } else if (task.child.is_token()) {
        add_token(forest_.tokens[task.child.token()]);
      } else if (task.child.is_node()) {
        expand(task.child.node(), task.passed);
      }
    }
    return std::move(tree_);
  }

 private:
  struct Task {
    Child child;
    uint64_t passed = 0;
    bool closes = false;
  };

  void expand(NodeId node, uint64_t passed) {
    if (++expanded_ > forest_.packings.size() + kMaxRepeatedNodes) tree_.abridged = true;
    const Pick pick = tree_.abridged ? Pick{node} : pick_(node, passed);
    const Packing& packing = forest_.packings[pick.packing];
    if (!forest_.is_prefix(node)) {
      const Production& production = grammar_.production(forest_.production(pick.packing));
      // A production that only links copies of a rule is no part of the grammar as written.
      if (production.written != kNone) {
        open_ = add({grammar_.symbol(production.lhs).written, production.written, open_});
        tasks_.push_back({Child::of_node(node), 0, true});
        if (tree_.abridged && empty_nodes_.contains(node)) return;
      }
    }
    tasks_.push_back({packing.right, pick.right});
    tasks_.push_back({packing.left, pick.left});
  }

  uint32_t add(const TreeNode& node) {
    tree_.nodes.push_back(node);
    return static_cast<uint32_t>(tree_.nodes.size() - 1);
  }

  void add_token(const Token& token) {
    const Span span = token.terminal == kEndOfInput ? Span{offset_, offset_} : token.span;
    const uint32_t index = add({token.terminal, kNone, open_, 0, span});
    tree_.nodes[index].end = index + 1;
    for (uint32_t above = open_; above != kNone && above >= first_unstarted_; above = tree_.nodes[above].parent) {
      tree_.nodes[above].span.begin = span.begin;
    }
    first_unstarted_ = index + 1;
    offset_ = span.end;
  }

  void close(NodeId node) {
    TreeNode& closed = tree_.nodes[open_];
    closed.end = static_cast<uint32_t>(tree_.nodes.size());
    closed.span.end = offset_;
    if (open_ >= first_unstarted_) closed.span.begin = offset_;
    if (tree_.abridged && closed.span.empty()) empty_nodes_.insert(node);
    open_ = closed.parent;
  }

  const Forest& forest_;
  const Grammar& grammar_;
  const Picker& pick_;
  Tree tree_;
  std::vector<Task> tasks_;
  uint32_t open_ = kNone;
  /// The nodes from here on have no token yet.
  uint32_t first_unstarted_ = 0;
  /// The end of the last token.
  uint32_t offset_;
  size_t expanded_ = 0;
  std::unordered_set<NodeId> empty_nodes_;
};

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
  return TreeBuilder(forest, pick, offset).build(node, passed);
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

// First comes the first tree of each packing, then the rest of those with few trees, then the others in turn. So the
// index shrinks at every fork, and a cycle is left once it reaches 0.
Pick Trees::pick(NodeId node, uint64_t index) const {
  const auto within = [&](NodeId packing, uint64_t inner) {
    const uint64_t right_trees = counts_.of(forest_->packings[packing].right);
    return Pick{packing, inner / right_trees, inner % right_trees};
  };
  if (!forest_->forks(node)) return within(node, index);
  std::vector<NodeId> packings = forest_->packings_of(node);
  if (has_cycle_) std::iter_swap(packings.begin(), std::ranges::find(packings, node));
  if (index < packings.size()) return {packings[index]};
  index -= packings.size();
  std::vector<NodeId> endless;
  for (const NodeId at : packings) {
    const uint64_t trees = counts_.of(forest_->packings[at]);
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

}  // namespace earley::inline parsing
