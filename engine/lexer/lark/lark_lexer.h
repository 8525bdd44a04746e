#pragma once

#include "engine/lexer/lexer.h"

namespace earley {

/// Contextual if the grammar has `%declare` or Lark's LALR mode would build it, else Dynamic.
DefaultLexer make_default_lark_lexer(const Syntax& syntax, const Grammar& grammar,
                                     std::vector<Diagnostic>& diagnostics);

/// `kind` is Basic, Contextual, Dynamic or DynamicComplete.
std::unique_ptr<Lexer> make_lark_lexer(LexerKind kind, const Syntax& syntax, const Grammar& grammar,
                                       std::vector<Diagnostic>& diagnostics);

}  // namespace earley
