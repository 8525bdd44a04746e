#pragma once

#include "engine/notations/bnf/front_end.h"

namespace earley::bnf {

/// The default is `words` for NLTK's files, and else `text`.
ChosenLexer make_lexer(std::optional<LexerKind> kind, const Syntax& syntax, const Grammar& grammar,
                       std::vector<Diagnostic>& diagnostics);

}  // namespace earley::bnf
