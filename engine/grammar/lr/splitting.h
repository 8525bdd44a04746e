#pragma once

#include "engine/grammar/lr/automaton.h"

namespace earley::inline grammar {

/// A copy of a state of the LALR(1) automaton.
struct SplitState {
  LrState core;
  /// Indices of other copies, one for each transition of the core.
  std::vector<LrState> targets;
};

/// The states of the canonical LR(1) or the IELR(1) automaton. The first are copies of `lalr`'s, in their order.
/// Incomplete if the budget runs out.
std::vector<SplitState> split_states(const LrAutomaton& lalr, const Grammar& grammar, LrMethod method,
                                     StepBudget& budget);

}  // namespace earley::inline grammar
