// The terminals that `basic` or `contextual` never gives to the parser.
#pragma once

#include <functional>
#include <vector>

#include "engine/frontend/token_wording.h"
#include "engine/notations/lark/lexer/terminals.h"

namespace earley::lark {

/// Sets of terminals, each in the form that Expected takes. The lexer chooses among one of them at a time.
using LexerContexts = std::vector<std::vector<uint64_t>>;

/// A terminal is dead if it is ignored, or loses in every context that has it. `contexts` is called only if some
/// terminal loses against all the others.
std::vector<DeadToken> dead_tokens_of(const Terminals& terminals, const TokenWording& tokens,
                                      const std::function<LexerContexts()>& contexts);

}  // namespace earley::lark
