#pragma once

#include "engine/notations/lark/front_end.h"
#include "engine/notations/lark/lalr.h"

namespace earley::lark {

/// The default is `contextual` if the grammar has `%declare` or Lark's LALR mode would build it, and else `dynamic`.
ChosenLexer make_lexer(std::optional<LexerKind> kind, const Syntax& syntax, const Grammar& grammar,
                       std::vector<Diagnostic>& diagnostics);

/// Of a lexer that `make_lexer` made. The tool shares them.
const LalrCache& lalr_tables_of(const Lexer& lexer);

}  // namespace earley::lark
