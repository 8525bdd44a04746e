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
  std::vector<Visit> path;
  const auto enter = [&](Child child) {
    if (!child.is_node() || states[child.node()] == State::Done) return false;
    if (states[child.node()] == State::Open) {
      order.has_cycle = true;
      return false;
    }
    states[child.node()] = State::Open;
    path.push_back({child.node(), child.node()});
    return true;
  };
  enter(Child::of_node(forest.root));
  while (!path.empty()) {
    const Visit visit = path.back();
    if (visit.packing == kNone) {
      states[visit.node] = State::Done;
      order.nodes.push_back(visit.node);
      path.pop_back();
    } else if (const Packing& packing = forest.packings[visit.packing]; !enter(packing.left) && !enter(packing.right)) {
      path.back().packing = packing.next;
    }
  }
  return order;
}

}  // namespace earley::inline parsing
