#include "engine/lexer/left_recursion.h"

#include <algorithm>

#include "engine/base/graph.h"

namespace earley::inline lexer {

namespace {

struct NodeInRoutine {
  uint32_t routine;
  uint32_t node;
};

/// The calls that a routine can reach before it reads anything.
std::vector<NodeInRoutine> leading_calls(const TokenAutomaton& automaton) {
  using Node = TokenNode::Kind;
  const size_t count = automaton.routines.size();
  std::vector<NodeInRoutine> calls;
  std::vector<NodeInRoutine> pending;
  for (uint32_t routine = 0; routine < count; ++routine) pending.push_back({routine, automaton.routines[routine]});
  std::vector<bool> seen(automaton.nodes.size());
  std::vector<bool> nullable(count);
  // By routine: where its callers go on, should it turn out to be nullable.
  std::vector<std::vector<NodeInRoutine>> waiting(count);
  while (!pending.empty()) {
    const auto [routine, at] = pending.back();
    pending.pop_back();
    const TokenNode& node = automaton.nodes[at];
    if (node.kind == Node::Return) {
      nullable[routine] = true;
      pending.insert(pending.end(), waiting[routine].begin(), waiting[routine].end());
      waiting[routine].clear();
    } else if (node.kind != Node::Read && node.kind != Node::Fail && !seen[at]) {
      seen[at] = true;
      const bool is_call = node.kind == Node::Call || node.kind == Node::Except;
      if (is_call) calls.push_back({routine, at});
      if (node.branches()) pending.push_back({routine, node.value});
      (is_call && !nullable[node.value] ? waiting[node.value] : pending).push_back({routine, node.next});
    }
  }
  return calls;
}

}  // namespace

std::vector<uint32_t> cut_left_recursion(TokenAutomaton& automaton) {
  const std::vector<NodeInRoutine> calls = leading_calls(automaton);
  std::vector<Graph::Edge> edges;
  edges.reserve(calls.size());
  for (const NodeInRoutine call : calls) edges.emplace_back(call.routine, automaton.nodes[call.node].value);
  const Components components = components_of(Graph(automaton.routines.size(), edges));
  std::vector<uint32_t> recursive;
  for (const NodeInRoutine call : calls) {
    TokenNode& node = automaton.nodes[call.node];
    if (components.of_node[call.routine] != components.of_node[node.value]) continue;
    node = {TokenNode::Kind::Guard, kNone, kFailNode};
    recursive.push_back(call.routine);
  }
  std::ranges::sort(recursive);
  recursive.erase(std::unique(recursive.begin(), recursive.end()), recursive.end());
  return recursive;
}

}  // namespace earley::inline lexer
