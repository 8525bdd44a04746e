#include "engine/workbench/tree_difference.h"

#include <algorithm>
#include <array>
#include <set>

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
    std::optional<ToolReading> reading = language.tool().reading_within(*forests[side], language.lexer_kind(), budget);
    if (!reading) return false;
    chosen[side].push_back(outline_of(language.grammar(), std::move(reading->tree)));
  }
  return show_unmatched(chosen, &TreeOutline::groups, difference);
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
  const bool forests_differ = (are_few && show_unmatched(outlines, &TreeOutline::groups, difference)) || counts_differ;
  difference.choices_differ =
      !forests_differ && old_count.clamped > 1 && show_choices(languages, forests, difference, budget);
  if (forests_differ || difference.choices_differ) {
    difference.outcome = Difference::Outcome::TreesDiffer;
  } else if (are_few && show_unmatched(outlines, &TreeOutline::labels, difference)) {
    difference.outcome = Difference::Outcome::LabelsDiffer;
  }
  return difference;
}

}  // namespace earley::inline workbench
