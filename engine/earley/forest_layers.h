#pragma once

#include "engine/base/graph.h"
#include "engine/earley/forest.h"

namespace earley::inline parsing {

/// Calls `visit` with each packing of a node.
template <typename Visit>
void for_each_packing(const Forest& forest, NodeId node, Visit&& visit) {
  for (NodeId packing = node; packing != kNone; packing = forest.packings[packing].next) visit(packing);
}

/// The production of the grammar as written that a packing finishes, or kNone.
ProductionId finished_production(const Forest& forest, NodeId packing);

/// The nodes that a forest's root reaches, in layers with children before parents. A layer is one node, or all the
/// nodes that lie on cycles with each other; those cover the same text.
class ForestLayers {
 public:
  explicit ForestLayers(const Forest& forest);

  IdRange<> layers() const { return {0, members_.size()}; }
  std::span<const uint32_t> members(uint32_t layer) const { return members_[layer]; }
  bool is_cyclic(uint32_t layer) const { return components_.on_cycle[index_of(members_[layer].front())]; }
  bool has_cycle() const { return has_cycle_; }
  bool is_in(Child child, uint32_t layer) const {
    return child.is_node() && components_.of_node[index_of(child.node())] == layer;
  }

  /// Numbers the nodes densely, for tables about them.
  uint32_t index_of(NodeId node) const { return indices_[node]; }
  size_t node_count() const { return components_.of_node.size(); }

 private:
  std::vector<uint32_t> indices_;
  Components components_;
  Graph members_;
  bool has_cycle_ = false;
};

}  // namespace earley::inline parsing
