#pragma once

#include "tests/support/fixtures.h"

namespace earley::testing {

/// The names of the ready tokens with blanks between them, and `!` for an error. "scanner" if they are not ready.
std::string lexed(const Language& language, std::string_view text, std::optional<LexerKind> lexer = {});

/// Lexer::spell for terminals given by their names; "none" if there is no text.
std::string spelled(const Language& language, std::string_view names, std::optional<LexerKind> lexer = {},
                    uint64_t seed = 0);

}  // namespace earley::testing
