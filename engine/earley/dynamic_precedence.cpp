#include "engine/earley/dynamic_precedence.h"

#include <algorithm>

namespace earley::inline parsing {

void apply_dynamic_precedence(Forest& forest) {
  const ForestOrder order = bottom_up(forest);
  if (order.has_cycle) return;
  const auto precedence_of = [&](NodeId at) {
    return forest.grammar->production(forest.production(at)).dynamic_precedence;
  };
  for (const NodeId node : order.nodes) {
    if (!forest.forks(node)) continue;
    const std::vector<NodeId> all = forest.packings_of(node);
    const uint32_t highest = precedence_of(std::ranges::max(all, {}, precedence_of));
    std::vector<Packing> kept;
    for (const NodeId at : all) {
      if (precedence_of(at) == 0 || precedence_of(at) == highest) kept.push_back(forest.packings[at]);
    }
    if (kept.size() == all.size()) continue;
    forest.packings[node] = {kept[0].item, kept[0].left, kept[0].right, kNone};
    for (const Packing& packing : std::span(kept).subspan(1)) forest.add_packing(node, packing);
  }
}

}  // namespace earley::inline parsing
