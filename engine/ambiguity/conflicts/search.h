#pragma once

#include "engine/ambiguity/conflicts/evidence.h"

namespace earley::inline ambiguity {

/// Looks for each conflict's cause and examples. Sentences have the `banned` terminals only where nothing else will do.
void search_conflicts(Evidence& evidence, std::span<const SymbolId> banned, bool is_unambiguous, StepBudget& budget);

}  // namespace earley::inline ambiguity
