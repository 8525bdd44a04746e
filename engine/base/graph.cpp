#include "engine/base/graph.h"

#include <algorithm>
#include <numeric>

#include "engine/base/ids.h"

namespace earley::inline base {

Graph::Graph(size_t node_count, std::span<const Edge> edges) : first_(node_count + 1), targets_(edges.size()) {
  for (const auto& [from, to] : edges) ++first_[from];
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) targets_[--first_[edge->first]] = edge->second;
}

// Tarjan's algorithm, with its own stack.
Components components_of(const Graph& graph) {
  struct Visit {
    uint32_t node;
    uint32_t depth;
    std::span<const uint32_t> rest;
  };
  constexpr uint32_t kClosed = kNone - 1;
  Components result{.of_node = std::vector<uint32_t>(graph.size()), .on_cycle = std::vector<bool>(graph.size())};
  // The least depth in `open` that a node is known to reach.
  std::vector<uint32_t> lowest(graph.size(), kNone);
  std::vector<uint32_t> open;
  std::vector<Visit> path;
  const auto enter = [&](uint32_t node) {
    lowest[node] = static_cast<uint32_t>(open.size());
    open.push_back(node);
    return Visit{node, lowest[node], graph[node]};
  };
  result.members.reserve(graph.size(), graph.size());
  for (uint32_t root = 0; root < graph.size(); ++root) {
    if (lowest[root] != kNone) continue;
    for (Visit visit = enter(root);;) {
      while (!visit.rest.empty()) {
        const uint32_t target = visit.rest.front();
        if (lowest[target] == kNone) {
          path.push_back(visit);
          visit = enter(target);
          continue;
        }
        visit.rest = visit.rest.subspan(1);
        if (lowest[target] == kClosed) continue;
        lowest[visit.node] = std::min(lowest[visit.node], lowest[target]);
        result.on_cycle[visit.node] = true;
      }
      if (lowest[visit.node] == visit.depth) {
        const auto members = std::span(open).subspan(visit.depth);
        for (const uint32_t member : members) {
          result.of_node[member] = result.members.size();
          lowest[member] = kClosed;
        }
        result.members.add_node(members);
        open.resize(visit.depth);
      }
      if (path.empty()) break;
      visit = path.back();
      path.pop_back();
    }
  }
  return result;
}

void close_over(const Graph& graph, BitMatrix& rows) {
  const Components components = components_of(graph);
  for (uint32_t component = 0; component < components.members.size(); ++component) {
    const auto members = components.members[component];
    const Bits total = rows[members[0]];
    for (const uint32_t member : members) {
      for (const uint32_t target : graph[member]) unite(total, rows[target]);
    }
    for (const uint32_t member : members.subspan(1)) std::ranges::copy(total, rows[member].begin());
  }
}

}  // namespace earley::inline base
