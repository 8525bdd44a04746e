#include "engine/notations/antlr/lexer/left_recursion.h"

#include <algorithm>

#include "engine/base/graph.h"

namespace earley::antlr {
namespace {

struct NodeInRule {
  RuleId rule;
  uint32_t node;
};

/// The calls that a rule can reach before it reads anything.
std::vector<NodeInRule> leading_calls(const std::vector<NetworkNode>& nodes, size_t rule_count) {
  using Node = NetworkNode::Kind;
  std::vector<NodeInRule> calls;
  std::vector<NodeInRule> pending;
  for (RuleId rule = 0; rule < rule_count; ++rule) pending.push_back({rule, rule});
  std::vector<bool> seen(nodes.size());
  std::vector<bool> nullable(rule_count);
  // By rule: where its callers go on, should it turn out to be nullable.
  std::vector<std::vector<NodeInRule>> waiting(rule_count);
  while (!pending.empty()) {
    const NodeInRule place = pending.back();
    pending.pop_back();
    const NetworkNode& node = nodes[place.node];
    if (node.kind == Node::Return) {
      nullable[place.rule] = true;
      pending.insert(pending.end(), waiting[place.rule].begin(), waiting[place.rule].end());
      waiting[place.rule].clear();
    } else if (node.kind != Node::Read && node.kind != Node::Fail && !seen[place.node]) {
      seen[place.node] = true;
      if (node.kind == Node::Call) calls.push_back(place);
      if (node.kind == Node::Fork || node.kind == Node::LazyFork) pending.push_back({place.rule, node.value});
      (node.kind == Node::Call && !nullable[node.value] ? waiting[node.value] : pending)
          .push_back({place.rule, node.next});
    }
  }
  return calls;
}

}  // namespace

std::vector<RuleId> cut_left_recursion(TokenNetwork& network, size_t rule_count) {
  const std::vector<NodeInRule> calls = leading_calls(network.nodes, rule_count);
  std::vector<Graph::Edge> edges;
  for (const NodeInRule call : calls) edges.emplace_back(call.rule, network.nodes[call.node].value);
  const Components components = components_of(Graph(rule_count, edges));
  std::vector<RuleId> recursive;
  for (const NodeInRule call : calls) {
    NetworkNode& node = network.nodes[call.node];
    if (components.of_node[call.rule] != components.of_node[node.value]) continue;
    node = {};
    recursive.push_back(call.rule);
  }
  std::ranges::sort(recursive);
  recursive.erase(std::unique(recursive.begin(), recursive.end()), recursive.end());
  return recursive;
}

}  // namespace earley::antlr
