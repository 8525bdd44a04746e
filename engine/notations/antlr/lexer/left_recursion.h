#pragma once

#include "engine/notations/antlr/lexer/token_network.h"

namespace earley::antlr {

/// Makes each call fail that leads back to its own rule before anything is read, and returns the rules that had one.
/// Node i starts rule i.
std::vector<RuleId> cut_left_recursion(TokenNetwork& network, size_t rule_count);

}  // namespace earley::antlr
