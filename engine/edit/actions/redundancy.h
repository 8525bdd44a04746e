#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/base/step_budget.h"
#include "engine/edit/actions/offer.h"

namespace earley::editing {

// Proves that a grammar can do without some of its derivations: each has an heir with the same text.
//
//     value: name | ID ;   name: ID | 'self' ;
//
// To show that the second alternative can go, we walk it as the subject, and keep all the places that a rival
// derivation can have reached on the same text. Before `ID`, a rival is at `name`. After it, both have ended. So it has
// an heir.
//
// A rule is first stepped over as one symbol, which settles `e '+' e | e '+' e` with no look into `e`. A loop that
// comes round to the same rivals shows nothing new. Inclusion is undecidable, so no proof is no refutation.

/// Items that a derivation passes one right after the other, on a walk from left to right. A left-recursive production
/// is a round of a loop, and is entered after its first symbol.
using ItemPath = std::vector<ItemId>;

/// Where a walk enters the production.
ItemId entrance_of(const Grammar& grammar, ProductionId production);
/// Whether it starts with its own symbol.
bool is_round(const Grammar& grammar, ProductionId production);

enum class Heirs : uint8_t {
  /// Any derivation that is not banned. The sentences stay.
  Any,
  /// One that a parser like ANTLR's prefers. The trees that it builds stay too.
  Preferred,
};

/// `Preferred` if the author's tool is such a parser.
Heirs best_heirs(const Language& language);

/// If each derivation that takes a banned path has an heir: those of `may_narrow` that lose sentences without them. No
/// other rule loses one, since the rules that use those make up for it.
std::optional<std::vector<SymbolId>> prove_redundant(const EditContext& context, std::span<const ItemPath> banned,
                                                     Heirs heirs, std::span<const SymbolId> may_narrow,
                                                     StepBudget& budget);

}  // namespace earley::editing
