#pragma once

#include "engine/grammar/lr/automaton.h"

namespace earley::inline grammar {

/// Gives each reduction of the automaton its look-ahead. `dropped` says by production which the automaton leaves out.
/// Returns whether that fitted in the budget.
bool add_look_aheads(LrAutomaton& automaton, const Grammar& grammar, std::span<const SymbolId> starts,
                     const std::vector<bool>& dropped, LrMethod method, LrAutomaton::LookAheads look_aheads,
                     StepBudget& budget);

/// By goto: the terminals that its target can read next, after empty rules too.
BitMatrix read_sets(const LrAutomaton& automaton, const Grammar& grammar, const std::vector<bool>& nullable);

}  // namespace earley::inline grammar
