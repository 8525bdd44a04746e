#pragma once

#include "engine/notations/lark/front_end.h"

namespace earley::lark {

/// The default is `contextual` if the grammar has `%declare` or Lark's LALR mode would build it, and else `dynamic`.
ChosenLexer make_lexer(std::optional<LexerKind> kind, const Syntax& syntax, const Grammar& grammar,
                       std::vector<Diagnostic>& diagnostics);

}  // namespace earley::lark
