#pragma once

#include "engine/lexer/lexer.h"

namespace earley {

/// ANTLR's lexer: the longest match, then the first rule, with modes, skip and channels.
/// Refers to `syntax` and `grammar`. Reports tokens that cannot be built.
std::unique_ptr<Lexer> make_antlr_lexer(const Syntax& syntax, const Grammar& grammar,
                                        std::vector<Diagnostic>& diagnostics);

/// `tokens` for a tree grammar, and where tokens have names but no lexer rule gives any.
LexerKind default_antlr_lexer(const Syntax& syntax, const Grammar& grammar);

}  // namespace earley
