// Ambiguity of the text itself: two trees with different tokens are two cuts.
//
// The tokens' automaton says which of them overlap, and in which texts. What is left is to find a sentence in which the
// overlap matters. With `S -> "x" /[0-9]+/ | "x" /[0-9a-f]{8}/`, the two patterns share `11111111`. So the sentence
// `"x" /[0-9]+/` is parsed with either pattern on offer for its second token. It has two parses that way, and so it is
// spelled with the shared text: `x 11111111`. Only the grammar's own lexer has the last word on a text.
//
// Sentences are also spelled at random, with and without what separates their tokens. That finds tokens that run into
// each other, and overlaps of patterns that are not regular.
#pragma once

#include "engine/ambiguity/verdicts.h"
#include "engine/base/step_budget.h"

namespace earley::inline ambiguity {

/// The shortest found for each pair of terminals, shortest first. None under a lexer that cuts in one way only.
std::vector<TokenAmbiguity> find_token_ambiguities(const Language& language, StepBudget& budget);

}  // namespace earley::inline ambiguity
