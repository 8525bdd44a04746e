#include "engine/earley/forest.h"

#include <algorithm>

namespace earley::inline parsing {

std::vector<NodeId> Forest::packings_of(NodeId node) const {
  std::vector<NodeId> found;
  for (NodeId at = node; at != kNone; at = packings[at].next) found.push_back(at);
  std::ranges::stable_sort(found, {}, [&](NodeId packing) { return packings[packing].item; });
  return found;
}

ForestOrder bottom_up(const Forest& forest) {
  enum class State : uint8_t { New, Open, Done };
  struct Visit {
    NodeId node;
    NodeId packing;
  };
  ForestOrder order;
  if (forest.root == kNone) return order;
  std::vector<State> states(forest.packings.size(), State::New);
  // The nodes above the one at hand.
  Arena<Visit> path;
  const auto is_new = [&](Child child) {
    if (!child.is_node()) return false;
    order.has_cycle |= states[child.node()] == State::Open;
    return states[child.node()] == State::New;
  };
  states[forest.root] = State::Open;
  for (Visit visit{forest.root, forest.root};;) {
    const Packing packing = forest.packings[visit.packing];
    if (const Child child = is_new(packing.left) ? packing.left : packing.right; is_new(child)) {
      path.add(visit);
      visit = {child.node(), child.node()};
      states[visit.node] = State::Open;
    } else if (packing.next != kNone) {
      visit.packing = packing.next;
    } else {
      states[visit.node] = State::Done;
      order.nodes.push_back(visit.node);
      if (path.empty()) return order;
      visit = path.back();
      path.truncate(path.size() - 1);
    }
  }
}

}  // namespace earley::inline parsing
