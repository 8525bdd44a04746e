#include "engine/analysis/bottom_up_actions.h"

namespace earley::inline analysis {

std::vector<BottomUpAction> bottom_up_actions(const Tree& tree) {
  std::vector<BottomUpAction> actions;
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    for (uint32_t done = index; done != kNone && tree.nodes[done].end == index + 1; done = tree.nodes[done].parent) {
      actions.push_back({&tree.nodes[done], kEndOfInput});
    }
  }
  SymbolId next = kEndOfInput;
  for (auto action = actions.rbegin(); action != actions.rend(); ++action) {
    if (action->node->is_token()) next = action->node->symbol;
    action->look_ahead = next;
  }
  return actions;
}

}  // namespace earley::inline analysis
