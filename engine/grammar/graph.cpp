#include "engine/grammar/graph.h"

#include <algorithm>
#include <numeric>

#include "engine/text/span.h"

namespace earley {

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
    uint32_t next_edge;
  };
  Components result{.of_node = std::vector(graph.size(), kNone), .on_cycle = std::vector<bool>(graph.size())};
  std::vector<uint32_t> lowest(graph.size(), kNone);
  std::vector<uint32_t> open;
  std::vector<Visit> path;
  std::vector<Graph::Edge> members;
  members.reserve(graph.size());
  uint32_t count = 0;
  const auto enter = [&](uint32_t node) {
    lowest[node] = static_cast<uint32_t>(open.size());
    path.push_back({node, lowest[node], 0});
    open.push_back(node);
  };
  for (uint32_t root = 0; root < graph.size(); ++root) {
    if (lowest[root] == kNone) enter(root);
    while (!path.empty()) {
      auto& [node, depth, next_edge] = path.back();
      if (next_edge < graph[node].size()) {
        const uint32_t target = graph[node][next_edge];
        if (lowest[target] == kNone) {
          enter(target);
          continue;
        }
        ++next_edge;
        if (result.of_node[target] == kNone) {
          lowest[node] = std::min(lowest[node], lowest[target]);
          result.on_cycle[node] = true;
        }
        continue;
      }
      if (lowest[node] == depth) {
        for (const uint32_t member : std::span(open).subspan(depth)) {
          result.of_node[member] = count;
          members.emplace_back(count, member);
        }
        open.resize(depth);
        ++count;
      }
      path.pop_back();
    }
  }
  result.members = Graph(count, members);
  return result;
}

std::vector<bool> reachable_from(const Graph& graph, std::span<const uint32_t> roots) {
  std::vector<bool> reached(graph.size());
  std::vector<uint32_t> pending(roots.begin(), roots.end());
  while (!pending.empty()) {
    const uint32_t node = pending.back();
    pending.pop_back();
    if (reached[node]) continue;
    reached[node] = true;
    pending.insert(pending.end(), graph[node].begin(), graph[node].end());
  }
  return reached;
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

}  // namespace earley
