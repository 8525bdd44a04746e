// The LR automaton of a grammar: its states, and the look-aheads of their reductions.
//
// Each start symbol S has a start state of its own, as if for a rule S′ → S. That rule has no items here: a start
// state's kernel is empty, and the state after S accepts. The end of the input is a terminal like any other, and it
// follows each start symbol. Precedence is not applied.
#pragma once

#include <optional>

#include "engine/base/graph.h"
#include "engine/base/step_budget.h"
#include "engine/grammar/grammar.h"

namespace earley::inline grammar {

using LrState = Id<struct LrStateNumber>;

/// Ample for real grammars: PostgreSQL's takes a few million.
inline constexpr uint64_t kMaxLrSteps = 100'000'000;
/// For IELR(1) and canonical LR(1), which split states.
inline constexpr uint64_t kMaxSplitLrSteps = 300'000'000;

class LrAutomaton {
 public:
  struct Transition {
    SymbolId symbol;
    LrState target;
  };

  /// Bison drops the productions that derive no sentence before it builds its tables; Lark keeps them.
  enum class Unproductive : uint8_t { Keep, Drop };

  /// Lark also passes what follows a rule on to the rule's unfinished items in the same state. That gives it a few more
  /// look-aheads than LALR(1) has. Jison lets a state's reductions share theirs if their right sides are the same.
  enum class LookAheads : uint8_t { Exact, AsInLark, AsInJison };

  /// Nothing if the budget runs out. The start state of `starts[i]` is state i.
  static std::optional<LrAutomaton> build(const Grammar& grammar, std::span<const SymbolId> starts, StepBudget& budget,
                                          Unproductive unproductive = Unproductive::Keep,
                                          LrMethod method = LrMethod::Lalr, LookAheads look_aheads = LookAheads::Exact);

  uint32_t state_count() const { return static_cast<uint32_t>(states_.size() - 1); }
  IdRange<LrState> states() const { return {0, state_count()}; }

  /// Sorted.
  std::span<const ItemId> kernel(LrState state) const {
    return {kernels_.data() + states_[state].first_item, kernels_.data() + states_[state + 1].first_item};
  }
  /// Sorted by symbol, so the terminals come first.
  std::span<const Transition> transitions(LrState state) const {
    return {transitions_.data() + states_[state].first_transition,
            transitions_.data() + states_[state + 1].first_transition};
  }
  /// The transitions on nonterminals.
  std::span<const Transition> gotos(LrState state) const {
    return transitions(state).last(states_[state + 1].first_goto - states_[state].first_goto);
  }
  uint32_t goto_count() const { return states_.back().first_goto; }
  /// The gotos of all states are numbered in their order. `transition` is one of the state's.
  uint32_t goto_number(LrState state, const Transition* transition) const {
    return states_[state].first_goto + static_cast<uint32_t>(transition - gotos(state).data());
  }
  /// Null where there is no transition.
  const Transition* find(LrState state, SymbolId symbol) const;
  /// kNone where there is no transition.
  LrState go(LrState state, SymbolId symbol) const;
  /// The terminals that have a transition.
  ConstBits shifts(LrState state) const { return terminal_sets_[states_[state].shifts]; }
  bool is_start(LrState state) const { return kernel(state).empty() && !accepts(state); }
  /// Whether the input may end here, with a start symbol read.
  bool accepts(LrState state) const { return states_[state].accepts; }

  /// The numbers of the state's reductions, in the order of their productions.
  IdRange<> reductions(LrState state) const {
    return {states_[state].first_reduction, states_[state + 1].first_reduction};
  }
  ProductionId production(uint32_t reduction) const { return reductions_[reduction]; }
  ConstBits look_ahead(uint32_t reduction) const { return terminal_sets_[look_aheads_[reduction]]; }

  /// Whether some terminal has two actions.
  bool has_conflict(LrState state) const;

 private:
  friend class LrBuilder;
  friend class LookAheadFinder;

  struct State {
    uint32_t first_item = 0;
    uint32_t first_transition = 0;
    uint32_t first_reduction = 0;
    uint32_t first_goto = 0;
    uint32_t shifts = 0;
    bool accepts = false;
  };

  /// With one more at the end, which closes the ranges.
  std::vector<State> states_;
  std::vector<ItemId> kernels_;
  std::vector<Transition> transitions_;
  std::vector<ProductionId> reductions_;
  /// Rows of `terminal_sets_`, as State::shifts is.
  std::vector<uint32_t> look_aheads_;
  /// Many share a row, or a list of n words would take n² bits. The first is empty.
  BitMatrix terminal_sets_;
};

}  // namespace earley::inline grammar
