#pragma once

#include <vector>

#include "engine/grammar/lr/automaton.h"

namespace earley::inline grammar {

/// By reduction: its place among the items of its state, where states are made as in the textbooks. A state lists its
/// kernel in the order of the first state that leads to it, and then its closure, breadth first.
std::vector<uint32_t> places_among_items(const Grammar& grammar, const LrAutomaton& automaton);

}  // namespace earley::inline grammar
