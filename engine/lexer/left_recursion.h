#pragma once

#include <vector>

#include "engine/lexer/token_automaton.h"

namespace earley::inline lexer {

/// Makes each call fail that leads back to its own routine before anything is read. Returns the routines that had one.
std::vector<uint32_t> cut_left_recursion(TokenAutomaton& automaton);

}  // namespace earley::inline lexer
