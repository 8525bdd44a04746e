// `contextual` is `basic` among the terminals of the LALR state. So it runs Lark's parser, making Lark's choices.
//
// It is a lexer all the same, and removes no parse: where that parser fails only because of how it settled a conflict,
// the rest is cut by what the Earley parser expects.
#pragma once

#include "engine/lexer/utf8_lexer.h"
#include "engine/notations/lark/lalr.h"
#include "engine/notations/lark/lexer/indenter.h"
#include "engine/notations/lark/lexer/terminals.h"

namespace earley::lark {

/// Where the tables are too large, all is cut by what the Earley parser expects. A Scanner refers to `terminals` and
/// the text.
Input cut_in_context(const Terminals& terminals, const Indentation& indentation, const LalrCache& lalr,
                     const Grammar& grammar, const Utf8Lexer::Source& source);

}  // namespace earley::lark
