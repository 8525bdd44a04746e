// The actions of an LR automaton that yacc's precedence declarations leave, settled as bison settles them.
// A conflict that no declaration covers keeps all its actions.
#pragma once

#include "engine/grammar/lr/automaton.h"
#include "engine/grammar/tables/parser_tables.h"

namespace earley::inline grammar {

/// The terminal that gives a production its precedence: the one that %prec names, else its last. kNone with neither.
SymbolId precedence_terminal(const Grammar& grammar, ProductionId production);

bool both_have_precedence(const Grammar& grammar, ProductionId production, SymbolId terminal);

/// Sorts productions as yacc numbers them. An action in the middle of an alternative comes before that alternative.
std::pair<FileId, uint32_t> place_in_text(const Grammar& grammar, ProductionId production);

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

class SettledActions {
 public:
  /// Refers to `automaton`. Build it with Unproductive::Drop to agree with bison.
  SettledActions(const Grammar& grammar, const LrAutomaton& automaton);

  /// The terminals that the state still shifts.
  ConstBits shifts(LrState state) const { return settled_.empty() ? automaton_->shifts(state) : shifts_[state]; }
  /// The terminals that the reduction still happens on.
  ConstBits look_ahead(uint32_t reduction) const {
    return settled_.empty() ? automaton_->look_ahead(reduction) : look_aheads_[reduction];
  }
  /// By state.
  std::span<const SettledConflict> settled() const { return settled_; }

  /// False for a state that only a removed shift led to.
  bool is_live(LrState state) const { return is_live_[state]; }
  /// The live states where a terminal still has two actions.
  std::span<const LrState> states_in_conflict() const { return states_in_conflict_; }
  /// As %expect and %expect-rr count them.
  ConflictCounts counts() const { return counts_; }

 private:
  void settle(const Grammar& grammar, LrState state);
  void find_live_states(const Grammar& grammar);
  ConflictCounts conflicts_in(LrState state) const;

  const LrAutomaton* automaton_;
  std::vector<bool> is_live_;
  // These two are filled only where precedence is declared.
  BitMatrix shifts_;
  BitMatrix look_aheads_;
  std::vector<SettledConflict> settled_;
  std::vector<LrState> states_in_conflict_;
  ConflictCounts counts_;
};

}  // namespace earley::inline grammar
