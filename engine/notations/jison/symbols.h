#pragma once

#include "engine/notations/jison/lex_section.h"
#include "engine/notations/jison/source.h"

namespace earley::jison {

/// Jison takes any symbol with no rule for a token, and quotes make no difference. This gives the tokens that have
/// names their rules, and each alternative the precedence that Jison gives it. `lexer` is null where the grammar has
/// none.
void resolve_symbols(Source& source, const LexSection* lexer);

}  // namespace earley::jison
