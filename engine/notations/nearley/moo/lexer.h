#pragma once

#include <memory>

#include "engine/lexer/lexer.h"

namespace earley::nearley {

/// For a syntax whose Details have a table. It refers to both.
std::unique_ptr<Lexer> make_moo_lexer(const Syntax& syntax, const Grammar& grammar);

}  // namespace earley::nearley
