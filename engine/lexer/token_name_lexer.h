#pragma once

#include "engine/lexer/lexer.h"

namespace earley::inline lexer {

/// The `tokens` lexer: names, aliases and literals, with or without their quotes, and blanks between them.
std::unique_ptr<Lexer> make_token_name_lexer(const Syntax& syntax, const Grammar& grammar);

}  // namespace earley::inline lexer
