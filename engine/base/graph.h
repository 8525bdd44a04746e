#pragma once

#include <utility>

#include "engine/base/bit_matrix.h"

namespace earley::inline base {

/// For each number, a list of numbers: a directed graph, or any other one-to-many table.
class Graph {
 public:
  using Edge = std::pair<uint32_t, uint32_t>;

  Graph() = default;
  /// Keeps the order of each node's edges.
  Graph(size_t node_count, std::span<const Edge> edges);

  uint32_t size() const { return static_cast<uint32_t>(first_.size() - 1); }
  std::span<const uint32_t> operator[](uint32_t node) const {
    return {targets_.data() + first_[node], targets_.data() + first_[node + 1]};
  }

  void reserve(size_t node_count, size_t edge_count) {
    first_.reserve(node_count + 1);
    targets_.reserve(edge_count);
  }
  void add_node(std::span<const uint32_t> targets) {
    for (const uint32_t target : targets) targets_.push_back(target);
    first_.push_back(static_cast<uint32_t>(targets_.size()));
  }

 private:
  std::vector<uint32_t> first_{0};
  std::vector<uint32_t> targets_;
};

/// Strongly connected components, numbered so that no edge leads to a higher one.
struct Components {
  std::vector<uint32_t> of_node;
  Graph members;
  /// By node: whether a path of at least one edge leads back to it.
  std::vector<bool> on_cycle;
};

Components components_of(const Graph& graph);

template <typename Roots = std::initializer_list<uint32_t>>
std::vector<bool> reachable_from(const Graph& graph, const Roots& roots) {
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

/// Adds to each node's row the rows of all that it reaches.
void close_over(const Graph& graph, BitMatrix& rows);

}  // namespace earley::inline base
