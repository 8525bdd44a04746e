#pragma once

#include <vector>

#include "engine/notations/nearley/details.h"
#include "engine/notations/nearley/javascript/constants.h"

namespace earley::nearley {

/// Those that stand for a whole token, each once.
std::vector<const Expression*> literals_of(const Syntax& syntax);

/// Sets the Refinement of a grammar with no lexer, where each UTF-16 unit is a token.
void refine_characters(Syntax& syntax, Constants& constants, Details& details);

/// The same for a grammar with a lexer. There `%name` goes by a token's type and `"text"` by its text, so one token can
/// be both. Adds a Token rule for each type.
void refine_tokens(Syntax& syntax, const Constants& constants, Details& details);

}  // namespace earley::nearley
