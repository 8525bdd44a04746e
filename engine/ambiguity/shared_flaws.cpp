#include "engine/ambiguity/shared_flaws.h"

#include <algorithm>
#include <array>
#include <climits>
#include <set>

#include "engine/ambiguity/causes.h"
#include "engine/ambiguity/undeclared_operator.h"
#include "engine/analysis/bottom_up_actions.h"

namespace earley::inline ambiguity {
namespace {

/// Sources with a key in common share a flaw.
using FlawKey = std::pair<ProductionId, ProductionId>;

/// The first choice in which a bottom-up parser would part on the two trees.
FlawKey first_conflict(const Flaw& flaw) {
  const std::array actions{bottom_up_actions(flaw.trees[0]), bottom_up_actions(flaw.trees[1])};
  const auto production_of = [](const BottomUpAction& action) { return action.node->production; };
  const auto [one, other] = std::ranges::mismatch(actions[0], actions[1], {}, production_of, production_of);
  if (one == actions[0].end() || other == actions[1].end()) {
    return {flaw.cause.competitors[0].production, flaw.cause.competitors[0].production};
  }
  const std::array nodes{one->node, other->node};
  if (!nodes[0]->is_token() && !nodes[1]->is_token()) return std::minmax(nodes[0]->production, nodes[1]->production);
  const size_t shifts = nodes[0]->is_token() ? 0 : 1;
  return {nodes[1 - shifts]->production, flaw.trees[shifts].nodes[nodes[shifts]->parent].production};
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

/// The empty alternatives that one tree uses more often than the other. One such can upset every list around it.
std::vector<FlawKey> surplus_empty_alternatives(const Grammar& grammar, const Flaw& flaw) {
  std::map<ProductionId, int64_t> surplus;
  for (size_t side = 0; side < 2; ++side) {
    for (const TreeNode& node : flaw.trees[side].nodes) {
      if (node.is_token() || grammar.symbol(node.symbol).is_helper() || !grammar.rhs(node.production).empty()) continue;
      surplus[node.production] += side == 0 ? 1 : -1;
    }
  }
  std::vector<FlawKey> keys;
  for (const auto& [production, count] : surplus) {
    if (count != 0) keys.emplace_back(kNone, production);
  }
  return keys;
}

std::vector<FlawKey> keys_of(const Grammar& grammar, const Flaw& flaw) {
  std::vector<FlawKey> keys = surplus_empty_alternatives(grammar, flaw);
  keys.push_back(flaw.cause.kind == Cause::Kind::Cycle ? cycle_of(flaw) : first_conflict(flaw));
  if (const auto open_ended = open_ended_alternative(grammar, flaw)) keys.push_back(*open_ended);
  if (const auto undeclared = undeclared_operator(grammar, flaw.trees))
    keys.emplace_back(kNone, undeclared->production);
  return keys;
}

}  // namespace

int share_of_blame(const Grammar& grammar, const RuleVerdict& source) {
  const auto is_own = [&](ProductionId id) {
    return grammar.symbol(grammar.production(id).lhs).owner == source.source;
  };
  const auto undeclared = undeclared_operator(grammar, source.flaw->trees);
  if (undeclared && is_own(undeclared->production)) return INT_MAX;
  int share = 0;
  for (const FlawKey& key : keys_of(grammar, *source.flaw)) {
    for (const ProductionId id : {key.first, key.second}) {
      if (id != kNone && is_own(id)) ++share;
    }
  }
  return share;
}

std::vector<std::vector<const RuleVerdict*>> sources_by_flaw(const Grammar& grammar,
                                                             const std::vector<RuleVerdict>& rules) {
  std::vector<const RuleVerdict*> sources;
  std::map<FlawKey, uint32_t> first_with;
  std::vector<Graph::Edge> links;
  for (const RuleVerdict& rule : rules) {
    if (!rule.is_source()) continue;
    const auto number = static_cast<uint32_t>(sources.size());
    sources.push_back(&rule);
    for (const FlawKey& key : keys_of(grammar, *rule.flaw)) {
      const uint32_t first = first_with.try_emplace(key, number).first->second;
      links.insert(links.end(), {{number, first}, {first, number}});
    }
  }
  const Components linked = components_of(Graph(sources.size(), links));
  std::vector<std::vector<const RuleVerdict*>> flaws(linked.members.size());
  for (uint32_t number = 0; number < sources.size(); ++number) flaws[linked.of_node[number]].push_back(sources[number]);
  return flaws;
}

}  // namespace earley::inline ambiguity
