// The actions of an LALR(1) automaton that yacc's precedence declarations leave, settled as bison settles them.
// A conflict that no declaration covers keeps all its actions.
#pragma once

#include "engine/grammar/lr/automaton.h"

namespace earley::inline grammar {

/// The terminal that gives a production its precedence: the one that %prec names, else its last. kNone with neither.
SymbolId precedence_terminal(const Grammar& grammar, ProductionId production);

/// A choice between shifting `terminal` and reducing `production` that a declaration made.
struct SettledConflict {
  /// Neither is %nonassoc, which makes the terminal an error in that state, for every other reduction too.
  enum class Winner : uint8_t { Shift, Reduction, Neither };

  LrState state;
  SymbolId terminal;
  ProductionId production;
  Winner winner;
};

/// What the declarations say of that one choice, whatever else the state could do. Nothing where they leave it open.
std::optional<SettledConflict::Winner> declared_winner(const Grammar& grammar, ProductionId production,
                                                       SymbolId terminal);

/// Whether a choice between a shift and `reduced`, so settled, takes away `action`: a production to reduce, or kNone
/// for the shift.
bool removes_action(SettledConflict::Winner winner, ProductionId reduced, ProductionId action);

/// What is left, counted as %expect and %expect-rr count it.
struct ConflictCounts {
  uint32_t shift_reduce = 0;
  uint32_t reduce_reduce = 0;

  bool operator==(const ConflictCounts&) const = default;
};

class SettledActions {
 public:
  /// Refers to `automaton`, which has one start symbol. Build it with Unproductive::Drop to agree with bison.
  SettledActions(const Grammar& grammar, const LrAutomaton& automaton);

  /// The terminals that the state still shifts.
  ConstBits shifts(LrState state) const { return shifts_[state]; }
  /// The terminals that the reduction still happens on.
  ConstBits look_ahead(uint32_t reduction) const { return look_aheads_[reduction]; }
  /// By state.
  std::span<const SettledConflict> settled() const { return settled_; }

  /// The states where a terminal still has two actions, but for those that only a removed shift led to.
  std::span<const LrState> states_in_conflict() const { return states_in_conflict_; }
  ConflictCounts counts() const { return counts_; }

 private:
  void settle(const Grammar& grammar, LrState state);
  std::vector<LrState> live_states(const Grammar& grammar) const;
  ConflictCounts conflicts_in(LrState state) const;

  const LrAutomaton* automaton_;
  BitMatrix shifts_;
  BitMatrix look_aheads_;
  std::vector<SettledConflict> settled_;
  std::vector<LrState> states_in_conflict_;
  ConflictCounts counts_;
};

/// Those of the grammar's start symbol. Nothing if its tables are over the limit, or when stopped.
std::optional<ConflictCounts> count_conflicts(const Grammar& grammar, const std::stop_token& stop);

}  // namespace earley::inline grammar
