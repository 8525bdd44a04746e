#pragma once

#include <map>

#include "engine/earley/chart.h"

namespace earley::inline parsing {

/// The origin-free cores of Earley's sets as LR(0) states, with dense tables whose cells are filled when first read.
/// An action looks one token ahead through the same rows as the chart.
class LrStates {
 public:
  /// The offset of the state's row in the table.
  using State = uint32_t;

  /// Two bits of kind, and above them a state to go to or a complete item.
  using Action = uint32_t;
  enum Kind : uint32_t { kUnknown, kShift, kReduce, kStop };
  static Kind kind_of(Action action) { return static_cast<Kind>(action & 3); }
  static uint32_t target_of(Action action) { return action >> 2; }

  explicit LrStates(const ParseTables& tables);

  /// The state of a finished set, which only ever shifts. kNone once the tables are full.
  State base_state(std::span<const Chart::Entry> entries);

  /// On a terminal: the only action, else kStop. On a rule: the shift, or kStop once the tables are full.
  Action action(State state, SymbolId symbol) {
    const Action known = table_[state + symbol];
    return known != kUnknown ? known : compute(state, symbol);
  }

  /// The symbol that leads to the state.
  SymbolId symbol_of(State state) const { return info(state).symbol; }
  Expected expected_in(State state) const { return {expected_[state / width_]}; }

 private:
  struct StateInfo {
    std::span<const ItemId> kernel;
    uint32_t prediction;
    SymbolId symbol;
    bool is_base;
  };

  const StateInfo& info(State state) const { return states_[state / width_]; }
  State intern(const std::vector<ItemId>& kernel, SymbolId symbol);
  std::vector<ItemId> advanced(const StateInfo& state, SymbolId symbol) const;
  std::vector<ItemId> reducible(const StateInfo& state, SymbolId terminal) const;
  Action compute(State state, SymbolId symbol);

  const ParseTables* tables_;
  uint32_t width_;
  /// A set has stepped over nullable symbols; an LR state reduces them instead.
  Predictions base_predictions_;
  Predictions predictions_;
  std::map<std::vector<ItemId>, State> base_states_;
  std::map<std::vector<ItemId>, State> inner_states_;
  std::vector<StateInfo> states_;
  std::vector<Action> table_;
  BitMatrix expected_;
  std::vector<ItemId> kernel_;
};

}  // namespace earley::inline parsing
