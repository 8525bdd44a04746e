#pragma once

#include <optional>
#include <string_view>

#include "engine/notations/yacc/source.h"

namespace earley::yacc {

/// By a directive's name, without its `%`.
std::optional<Associativity> associativity_declared_by(std::string_view directive);

/// Reads from the `%` at the cursor to the next declaration or rule. After an error it stays there and returns false.
bool read_declaration(Source& source);

}  // namespace earley::yacc
