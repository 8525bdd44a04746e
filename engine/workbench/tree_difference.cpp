#include "engine/workbench/tree_difference.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "engine/earley/node_spans.h"

namespace earley::inline workbench {
namespace {

constexpr uint64_t kMaxComparedTrees = 16;
constexpr uint64_t kStepsPerComparedNode = 30;

struct TreeOutline {
  Tree tree;
  /// The spans of the rules that hold more than one token.
  std::set<Span> groups;
  /// In preorder.
  std::vector<std::pair<std::string_view, Span>> labels;
};

TreeOutline outline_of(const Grammar& grammar, Tree tree) {
  TreeOutline outline{std::move(tree)};
  const Tree visible = outline.tree.without_helpers(grammar);
  for (const TreeNode& node : visible.nodes) {
    if (node.is_token()) {
      outline.groups.erase(node.span);
      continue;
    }
    if (!node.span.empty()) outline.groups.insert(node.span);
    outline.labels.emplace_back(grammar.symbol(node.symbol).name, node.span);
  }
  return outline;
}

using TreeOutlines = std::array<std::vector<TreeOutline>, 2>;

/// Shows on each side a tree that the other lacks, where there is one. Returns whether there was any.
template <typename Aspect>
bool show_unmatched(const TreeOutlines& outlines, Aspect TreeOutline::*aspect, Difference& difference) {
  bool found = false;
  for (const size_t side : {0, 1}) {
    const auto unmatched = std::ranges::find_if(outlines[side], [&](const TreeOutline& outline) {
      return std::ranges::count(outlines[1 - side], outline.*aspect, aspect) == 0;
    });
    if (unmatched == outlines[side].end()) continue;
    difference.readings[side].tree = unmatched->tree;
    difference.readings[side].is_own = true;
    found = true;
  }
  return found;
}

/// Shows the readings that the tools take, where both are known and they group differently.
bool show_choices(const std::array<const Language*, 2>& languages, const std::array<const Forest*, 2>& forests,
                  Difference& difference, StepBudget& budget) {
  TreeOutlines chosen;
  for (const size_t side : {0, 1}) {
    const Language& language = *languages[side];
    if (!language.tool().picks_a_reading()) return false;
    budget.spend(forests[side]->packings.size() * kStepsPerComparedNode);
    std::optional<ToolReading> reading = language.tool().reading(*forests[side], language.lexer_kind(), budget);
    if (!reading) return false;
    chosen[side].push_back(outline_of(language.grammar(), std::move(reading->tree)));
  }
  return show_unmatched(chosen, &TreeOutline::groups, difference);
}

/// A tree that has this node.
Tree tree_through(const Forest& forest, std::span<const NodeId> bottom_up_nodes, NodeId target) {
  // By node: the pick that leads to the target. It passes 1 to the child on the way.
  std::map<NodeId, Pick> ways{{target, Pick{target}}};
  const auto leads = [&](Child child) { return child.is_node() && ways.contains(child.node()); };
  for (const NodeId node : bottom_up_nodes) {
    for (NodeId at = node; at != kNone && !ways.contains(node); at = forest.packings[at].next) {
      const bool is_left = leads(forest.packings[at].left);
      if (is_left || leads(forest.packings[at].right)) ways.emplace(node, Pick{at, is_left, !is_left});
    }
  }
  if (!ways.contains(forest.root)) return Trees(forest).at(0);
  return build_tree(forest, forest.root, 1,
                    [&](NodeId node, uint64_t is_on_way) { return is_on_way != 0 ? ways.at(node) : Pick{node}; });
}

enum class Constituents : uint8_t { Groups, Labelled };

/// As `show_unmatched`, for forests with too many trees to list: a tree with a constituent that no tree of the other
/// has.
bool show_unmatched_constituent(const std::array<const Forest*, 2>& forests, Constituents kind, Difference& difference,
                                StepBudget& budget) {
  const std::array orders{bottom_up(*forests[0]), bottom_up(*forests[1])};
  std::array<std::map<std::pair<Span, std::string_view>, NodeId>, 2> constituents;
  for (const size_t side : {0, 1}) {
    const Forest& forest = *forests[side];
    budget.spend(orders[side].nodes.size() * kStepsPerComparedNode);
    NodeSpans spans(forest);
    for (const NodeId node : orders[side].nodes) {
      const Symbol& symbol = forest.grammar->symbol(forest.grammar->symbol(forest.symbol(node)).written);
      const std::optional<Span> span = spans.of(Child::of_node(node));
      if (!span || forest.is_prefix(node) || symbol.is_helper()) continue;
      constituents[side].try_emplace({*span, kind == Constituents::Labelled ? symbol.name : std::string_view()}, node);
    }
    for (const Token& token : forest.tokens) constituents[side].erase({token.span, ""});
  }
  bool found = false;
  for (const size_t side : {0, 1}) {
    const auto own = std::ranges::find_if(
        constituents[side], [&](const auto& each) { return !constituents[1 - side].contains(each.first); });
    if (own == constituents[side].end()) continue;
    difference.readings[side].tree = tree_through(*forests[side], orders[side].nodes, own->second);
    found = difference.readings[side].is_own = true;
  }
  return found;
}

}  // namespace

Difference compare_trees(const std::array<const Language*, 2>& languages, const std::array<const Forest*, 2>& forests,
                         StepBudget& budget) {
  Difference difference;
  for (const size_t side : {0, 1}) difference.readings[side].count = count_trees(*forests[side], budget.stop());
  const Count& old_count = difference.readings[0].count;
  const Count& new_count = difference.readings[1].count;
  if (old_count.is_unknown() || new_count.is_unknown()) return difference;
  const bool counts_differ = old_count.text != new_count.text;
  const bool are_few = std::max(old_count.clamped, new_count.clamped) <= kMaxComparedTrees;

  TreeOutlines outlines;
  for (const size_t side : {0, 1}) {
    const Trees trees(*forests[side]);
    for (uint64_t index = 0; index < (are_few ? difference.readings[side].count.clamped : 1); ++index) {
      outlines[side].push_back(outline_of(languages[side]->grammar(), trees.at(index)));
      budget.spend(outlines[side].back().tree.nodes.size() * kStepsPerComparedNode);
    }
    difference.readings[side].tree = outlines[side].front().tree;
  }
  // Under a scanner, a node's trees may begin at different places.
  const bool has_exact_spans = forests[0]->is_stream && forests[1]->is_stream;
  const bool groups_differ = are_few
                                 ? show_unmatched(outlines, &TreeOutline::groups, difference)
                                 : (has_exact_spans || counts_differ) &&
                                       show_unmatched_constituent(forests, Constituents::Groups, difference, budget);
  const auto show_labels = [&] {
    return are_few ? show_unmatched(outlines, &TreeOutline::labels, difference)
                   : counts_differ && show_unmatched_constituent(forests, Constituents::Labelled, difference, budget);
  };
  difference.choices_differ =
      !groups_differ && !counts_differ && old_count.clamped > 1 && show_choices(languages, forests, difference, budget);
  const bool labels_differ = !groups_differ && !difference.choices_differ && show_labels();
  if (groups_differ || counts_differ || difference.choices_differ) {
    difference.outcome = Difference::Outcome::TreesDiffer;
  } else if (labels_differ) {
    difference.outcome = Difference::Outcome::LabelsDiffer;
  }
  return difference;
}

}  // namespace earley::inline workbench
