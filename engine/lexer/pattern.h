// Regular expressions in Python's syntax, which Lark and bnf grammars use. Each is read into a shape for the automaton,
// and respelled for PCRE2. That finds most mistakes, and runs the patterns that are not regular.
#pragma once

#include "engine/syntax/syntax.h"

namespace earley::inline lexer {

struct Pattern {
  /// For Regex.
  std::string pcre;
  /// What it matches, in Literals and CharacterSets, with the flag "i" where case is ignored. An anchor or a
  /// look-around is a Predicate.
  Expression shape;
  /// Whether the shape says all, the order of its ways too. Otherwise it matches more than the pattern does.
  bool is_regular = true;
  /// Empty if nothing was found wrong.
  std::string error;
};

/// `flags` are Python's letters, such as "is".
Pattern read_pattern(std::string_view python, std::string_view flags = {});

/// In characters.
struct Width {
  static constexpr uint64_t kEndless = uint64_t{1} << 40;

  uint64_t least = 0;
  uint64_t most = 0;

  Width then(Width next) const;
  Width either(Width other) const;
  Width repeated(uint32_t least_times, uint32_t most_times) const;
};

Width width_of(const Expression& shape);

size_t character_count(std::string_view text);

}  // namespace earley::inline lexer
