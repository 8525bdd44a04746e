#pragma once

#include <optional>
#include <vector>

#include "engine/notations/nearley/javascript/constants.h"

namespace earley::nearley {

/// moo skips nothing, so many grammars replace its `next` with a loop that passes over some types of token.
struct Skipping {
  /// The texts that name those types.
  std::vector<Value> types;
  /// Code that changes the lexer in some other way.
  std::optional<Location> code;
};

/// Looks at all code that changes `lexer`, under whatever name.
Skipping skipping_of(const Value& lexer, Constants& constants);

}  // namespace earley::nearley
