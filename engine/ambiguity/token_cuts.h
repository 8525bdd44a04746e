// Ambiguity of the text itself. Random sentences are spelled, with and without what separates their tokens, and parsed
// with the grammar's own lexer. Two trees with different tokens are two cuts.
#pragma once

#include "engine/ambiguity/verdicts.h"
#include "engine/base/step_budget.h"

namespace earley::inline ambiguity {

/// The shortest found for each pair of terminals, shortest first. None under a lexer that cuts in one way only.
std::vector<TokenAmbiguity> find_token_ambiguities(const Language& language, StepBudget& budget);

}  // namespace earley::inline ambiguity
