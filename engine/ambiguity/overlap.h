// A symbol is no source if no two of its productions share a sentence, and each production divides a sentence in one
// way only. This test shows both from lengths, and from the terminals that sentences start with, end with and contain.
// It needs no direction of reading, so it proves palindromes.
#pragma once

#include "engine/ambiguity/part.h"
#include "engine/base/step_budget.h"

namespace earley::inline ambiguity {

/// For a Forward view. What the budget does not reach stays suspect.
Suspects overlap_suspects(const Grammar& grammar, StepBudget& budget);

}  // namespace earley::inline ambiguity
