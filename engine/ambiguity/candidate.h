#pragma once

#include "engine/grammar/grammar.h"

namespace earley {

/// No longer sentence is searched for or shown.
inline constexpr size_t kMaxWitnessTokens = 2000;

/// Tokens that a symbol of the grammar as written may derive in two ways. It is no witness until it is parsed.
struct Candidate {
  SymbolId symbol = kNone;
  std::vector<SymbolId> tokens;

  /// Shorter first, and otherwise an order that does not depend on how they were found.
  bool operator<(const Candidate& other) const {
    if (tokens.size() != other.tokens.size()) return tokens.size() < other.tokens.size();
    return symbol != other.symbol ? symbol < other.symbol : tokens < other.tokens;
  }
  bool operator==(const Candidate&) const = default;
};

}  // namespace earley
