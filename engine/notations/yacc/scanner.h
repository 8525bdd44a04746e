#pragma once

#include "engine/frontend/front_end.h"

namespace earley::yacc {

// Where a yacc grammar gets its tokens from.

inline constexpr LexerKind kFlex{.name = "flex", .tokens_compete = true, .yields_to_names = true};

/// Reads the flex file that `imports` or a `@scanner` tag names, into a syntax that has its rules.
void read_scanner(Syntax& syntax, const Imports& imports);

ChosenLexer make_lexer(std::optional<LexerKind> kind, const Syntax& syntax, const Grammar& grammar,
                       std::vector<Diagnostic>& diagnostics);

}  // namespace earley::yacc
