#pragma once

#include "engine/notations/antlr/front_end.h"

namespace earley::antlr {

/// ANTLR's lexer: the longest match, then the first rule, with modes, skip and channels. The default is `tokens` for a
/// tree grammar, and where tokens have names but no lexer rule gives any.
ChosenLexer make_lexer(std::optional<LexerKind> kind, const Syntax& syntax, const Grammar& grammar,
                       std::vector<Diagnostic>& diagnostics);

}  // namespace earley::antlr
