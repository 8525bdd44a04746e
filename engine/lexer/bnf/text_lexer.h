#pragma once

#include "engine/lexer/lexer.h"

namespace earley {

/// bnf's lexers. `kind` is Text or Words.
std::unique_ptr<Lexer> make_text_lexer(LexerKind kind, const Syntax& syntax, const Grammar& grammar,
                                       std::vector<Diagnostic>& diagnostics);

}  // namespace earley
