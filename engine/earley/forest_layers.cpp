#include "engine/earley/forest_layers.h"

namespace earley::inline parsing {

ProductionId finished_production(const Forest& forest, NodeId packing) {
  return forest.is_prefix(packing) ? kNone : forest.grammar->production(forest.production(packing)).written;
}

ForestLayers::ForestLayers(const Forest& forest) : indices_(forest.packings.size()) {
  const ForestOrder order = bottom_up(forest);
  has_cycle_ = order.has_cycle;
  for (uint32_t index = 0; index < order.nodes.size(); ++index) indices_[order.nodes[index]] = index;
  std::vector<Graph::Edge> edges;
  if (has_cycle_) {
    for (const NodeId node : order.nodes) {
      for_each_packing(forest, node, [&](NodeId packing) {
        for (const Child child : {forest.packings[packing].left, forest.packings[packing].right}) {
          if (child.is_node()) edges.emplace_back(index_of(node), index_of(child.node()));
        }
      });
    }
  } else {
    // A chain in the order at hand gives the same layers for less.
    for (uint32_t index = 1; index < order.nodes.size(); ++index) edges.emplace_back(index, index - 1);
  }
  components_ = components_of(Graph(order.nodes.size(), edges));
  edges.clear();
  for (const NodeId node : order.nodes) edges.emplace_back(components_.of_node[index_of(node)], node);
  members_ = Graph(components_.members.size(), edges);
}

}  // namespace earley::inline parsing
