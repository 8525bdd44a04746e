#pragma once

#include <optional>

#include "engine/notations/nearley/javascript/constants.h"
#include "engine/notations/nearley/moo/table.h"
#include "engine/syntax/tags.h"

namespace earley::nearley {

/// Patterns, summed over all states.
inline constexpr size_t kMaxMooPatterns = 20'000;

struct MooReading {
  /// Nothing where a part of it is code.
  std::optional<MooTable> table;
  /// That part.
  Location code;
  /// What makes moo throw when the grammar is loaded.
  std::vector<Diagnostic> refusals;
};

/// `lexer` is what `@lexer` names. The tags' patterns are tried before its own, and stand in for code that changes it.
MooReading read_moo_table(const Value& lexer, Constants& constants, std::span<const TokenTag> tags);

/// For a lexer that is all code. Its tokens are those of the tags, and the literals of the rules.
MooReading table_of_tags(std::span<const TokenTag> tags, std::span<const Expression* const> literals);

}  // namespace earley::nearley
