// What the searches share: parsing a trial sentence on a budget, and looking at the result.
#pragma once

#include "engine/base/step_budget.h"
#include "engine/earley/parser.h"
#include "engine/earley/tree.h"

namespace earley::inline ambiguity {

/// No larger tree is looked at.
inline constexpr uint64_t kMaxWitnessNodes = 200'000;

inline constexpr uint64_t kStepsPerParse = 150;
inline constexpr uint64_t kStepsPerSpelledToken = 500;

/// The budget's steps that a parse took.
uint64_t steps_of(const Parse& parse);
/// For a parse that must fit in what is left of `budget`, and needs no account of a rejection.
ParseOptions parse_options_within(const StepBudget& budget);

/// Whether some tree without a cycle is past the limit. Empty rules can make a tree exponentially large.
bool has_huge_tree(const Forest& forest);

}  // namespace earley::inline ambiguity
