#pragma once

#include "engine/base/step_budget.h"
#include "engine/earley/tree.h"

namespace earley::inline ambiguity {

/// Whether yacc's precedence leaves a tree of the grammar as written, parsed from its root, whatever the look-ahead
/// sets are. It builds only the LR states along the tree, where to know for certain takes the root's whole automaton.
/// False if the budget runs out.
bool surely_survives_precedence(const Grammar& grammar, const Tree& tree, StepBudget& budget);

}  // namespace earley::inline ambiguity
