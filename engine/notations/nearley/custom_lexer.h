#pragma once

#include <memory>

#include "engine/lexer/lexer.h"

namespace earley::nearley {

/// For a lexer that is code. It takes the names of tokens, and of any other text it knows nothing.
std::unique_ptr<Lexer> make_custom_lexer(const Syntax& syntax, const Grammar& grammar);

}  // namespace earley::nearley
