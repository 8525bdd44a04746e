#pragma once

#include <optional>

#include "engine/syntax/syntax.h"

namespace earley::antlr {

/// False for what stands in a `tokens` block or a .tokens file.
bool is_lexer_rule(const Syntax& syntax, const Rule& token);

/// Moves a token with its comments. Nothing unless both are lexer rules of one file.
std::optional<Fix> move_above(const Syntax& syntax, const Rule& moved, const Rule& other);

}  // namespace earley::antlr
