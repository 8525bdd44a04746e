// A grammar that a deterministic parser reads is unambiguous. The automaton's start symbols are the grammar's entries.
#pragma once

#include "engine/ambiguity/part.h"
#include "engine/grammar/lr/automaton.h"

namespace earley::inline ambiguity {

struct ConflictSuspects {
  /// The symbols that reach both sides of a conflict that precedence does not settle.
  Suspects open;
  /// The symbols that reach both sides of a conflict that precedence settles.
  std::vector<bool> settled;
};

/// Nothing if the budget runs out.
std::optional<ConflictSuspects> conflict_suspects(const Grammar& grammar, const LrAutomaton& automaton,
                                                  StepBudget& budget);

/// Whether the canonical LR(1) automaton has no conflict, precedence aside. False if the budget runs out.
bool is_lr1(const Grammar& grammar, const LrAutomaton& automaton, StepBudget& budget);

}  // namespace earley::inline ambiguity
