#pragma once

#include <span>
#include <vector>

#include "engine/edit/actions/offer.h"
#include "engine/edit/actions/redundancy.h"

namespace earley::editing {

// A cut takes from the grammar a step that one of a flaw's trees needs, and that no sentence does:
//
//     name | ID              name               `ID` never wins
//     TABLE? n | VIEW? n     TABLE? n | VIEW n  nor does the second alternative, where it has no `VIEW`
//     NL* args? NL*          NL* (args NL*)?    with no `args`, the first `NL*` has taken all
//
// Each step that only this tree takes is a candidate. The first that is proved redundant is offered.

enum class ToolTrees : uint8_t { Kept, MayChange };

/// Returns whether there was one.
bool offer_cut(const EditContext& context, const KnownFlaw& flaw, ToolTrees trees, StepBudget& budget, Offers& offers);

/// For an alternative that is known never to win, apart from any flaw.
void offer_removal(const EditContext& context, ProductionId choice, const Diagnostic& dead, Offers& offers);

/// The rules between a node and the root of its tree.
std::vector<SymbolId> rules_above(const Grammar& grammar, const Tree& tree, uint32_t node);

/// The item that stands before the node in its parent.
ItemId item_before(const Grammar& grammar, const Tree& tree, uint32_t node);

}  // namespace earley::editing
