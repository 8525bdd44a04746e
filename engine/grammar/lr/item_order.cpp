#include "engine/grammar/lr/item_order.h"

#include <utility>

namespace earley::inline grammar {

std::vector<uint32_t> places_among_items(const Grammar& grammar, const LrAutomaton& automaton) {
  std::vector<uint32_t> places(automaton.reductions(automaton.state_count() - 1).limit);
  std::vector<std::vector<ItemId>> kernels(automaton.state_count());
  std::vector<LrState> reached_from(automaton.state_count(), kNone);
  std::vector<LrState> predicted_in(grammar.symbol_count(), kNone);
  std::vector<LrState> order;
  for (LrState start = 0; start < automaton.state_count() && automaton.is_start(start); ++start) order.push_back(start);
  for (size_t next = 0; next < order.size(); ++next) {
    const LrState state = order[next];
    std::vector<ItemId> items = std::move(kernels[state]);
    // Returns the state after the symbol, if this state is the first to lead there.
    const auto pass = [&](SymbolId symbol) -> LrState {
      const LrState target = automaton.go(state, symbol);
      if (target == kNone) return kNone;
      if (std::exchange(predicted_in[symbol], state) != state) {
        for (const ProductionId id : grammar.productions_of(symbol)) items.push_back(grammar.production(id).first_item);
      }
      if (reached_from[target] == kNone) {
        reached_from[target] = state;
        order.push_back(target);
      }
      return reached_from[target] == state ? target : LrState(kNone);
    };
    for (const auto& [symbol, target] : automaton.gotos(state)) {
      if (automaton.is_start(state) && automaton.accepts(target)) pass(symbol);
    }
    for (uint32_t place = 0; place < items.size(); ++place) {
      const ItemId item = items[place];
      if (const SymbolId symbol = grammar.after_dot(item); symbol != kNone) {
        if (const LrState target = pass(symbol); target != kNone) kernels[target].emplace_back(item + 1);
        continue;
      }
      for (const uint32_t reduction : automaton.reductions(state)) {
        if (automaton.production(reduction) == grammar.production_of(item)) places[reduction] = place;
      }
    }
  }
  return places;
}

}  // namespace earley::inline grammar
