#include "engine/ambiguity/shared_flaws.h"

#include <algorithm>
#include <set>

#include "engine/ambiguity/causes.h"

namespace earley {
namespace {

/// What a bottom-up parser does to build the tree: a production to reduce, or a token to shift.
std::vector<const TreeNode*> bottom_up_actions(const Tree& tree) {
  std::vector<const TreeNode*> actions;
  std::vector<const TreeNode*> open;
  for (uint32_t index = 0; index <= tree.nodes.size(); ++index) {
    for (; !open.empty() && open.back()->end <= index; open.pop_back()) actions.push_back(open.back());
    if (index < tree.nodes.size()) open.push_back(&tree.nodes[index]);
  }
  return actions;
}

/// Sources with a key in common share a flaw.
using FlawKey = std::pair<ProductionId, ProductionId>;

/// The first choice in which a bottom-up parser would part on the two trees.
FlawKey first_conflict(const Grammar& grammar, const Flaw& flaw) {
  const std::array actions{bottom_up_actions(flaw.trees[0]), bottom_up_actions(flaw.trees[1])};
  const auto [one, other] =
      std::ranges::mismatch(actions[0], actions[1], {}, &TreeNode::production, &TreeNode::production);
  if (one == actions[0].end() || other == actions[1].end()) {
    return {flaw.cause.competitors[0].production, flaw.cause.competitors[0].production};
  }
  if (!(*one)->is_token() && !(*other)->is_token()) return std::minmax((*one)->production, (*other)->production);
  const size_t shifts = (*one)->is_token() ? 0 : 1;
  const TreeNode& token = shifts == 0 ? **one : **other;
  const ProductionId reduced = (shifts == 0 ? *other : *one)->production;
  // A production of one symbol ends all kinds of phrases, so there the one that goes on tells flaws apart.
  return {reduced, grammar.production(reduced).length == 1 ? flaw.trees[shifts].nodes[token.parent].production : kNone};
}

/// The lowest production of the cycle, which is the same wherever the cycle is entered.
FlawKey cycle_of(const Flaw& flaw) {
  ProductionId lowest = kNone;
  for (const Tree& tree : flaw.trees) {
    const TreeNode* again = repeated_root(tree);
    for (uint32_t above = again == nullptr ? kNone : again->parent; above != kNone; above = tree.nodes[above].parent) {
      lowest = std::min(lowest, tree.nodes[above].production);
    }
  }
  return {lowest, lowest};
}

/// The innermost alternative that starts at one place in both trees, and ends at different ones.
std::optional<FlawKey> open_ended_alternative(const Grammar& grammar, const Flaw& flaw) {
  std::array<std::map<std::pair<uint32_t, ProductionId>, std::set<uint32_t>>, 2> ends;
  for (size_t side = 0; side < 2; ++side) {
    for (const TreeNode& node : flaw.trees[side].nodes) {
      if (node.is_token() || grammar.symbol(node.symbol).is_helper() || grammar.rhs(node.production).size() < 2)
        continue;
      ends[side][{node.span.begin, node.production}].insert(node.span.end);
    }
  }
  for (auto place = ends[0].rbegin(); place != ends[0].rend(); ++place) {
    const auto other = ends[1].find(place->first);
    if (other == ends[1].end() || other->second.size() != place->second.size() || other->second == place->second)
      continue;
    return FlawKey{kNone, place->first.second};
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::vector<const RuleVerdict*>> sources_by_flaw(const Grammar& grammar,
                                                             const std::vector<RuleVerdict>& rules) {
  std::vector<const RuleVerdict*> sources;
  std::map<FlawKey, uint32_t> first_with;
  std::vector<Graph::Edge> links;
  for (const RuleVerdict& rule : rules) {
    if (!rule.is_source()) continue;
    const auto number = static_cast<uint32_t>(sources.size());
    sources.push_back(&rule);
    const Flaw& flaw = *rule.flaw;
    const FlawKey conflict = flaw.cause.kind == Cause::Kind::Cycle ? cycle_of(flaw) : first_conflict(grammar, flaw);
    for (const auto& key : {std::optional(conflict), open_ended_alternative(grammar, flaw)}) {
      const uint32_t first = key ? first_with.try_emplace(*key, number).first->second : number;
      links.insert(links.end(), {{number, first}, {first, number}});
    }
  }
  const Components linked = components_of(Graph(sources.size(), links));
  std::vector<std::vector<const RuleVerdict*>> flaws(linked.members.size());
  for (uint32_t number = 0; number < sources.size(); ++number) flaws[linked.of_node[number]].push_back(sources[number]);
  return flaws;
}

}  // namespace earley
