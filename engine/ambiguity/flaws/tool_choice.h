#pragma once

#include "engine/ambiguity/witness_parser.h"

namespace earley::inline ambiguity {

/// If the author's tool builds one of the flaw's trees, makes that one the first, and sets `chosen`.
void put_tools_tree_first(WitnessParser& parser, Flaw& flaw, StepBudget& budget);

}  // namespace earley::inline ambiguity
