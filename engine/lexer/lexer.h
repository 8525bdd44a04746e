#pragma once

#include <stop_token>

#include "engine/lexer/input.h"

namespace earley::inline lexer {

/// One notation's way to cut text into a grammar's terminals. Safe to share between threads.
class Lexer {
 public:
  virtual ~Lexer() = default;

  /// A Scanner in the result refers to `text` and to this lexer. `start` is the rule that the text is parsed from.
  virtual Input read(std::string_view text, SymbolId start, const std::stop_token& stop) const = 0;

  /// Realistic text that lexes back to just these terminals (for a lexer that cuts in several ways: in one of them),
  /// or nothing if none was found. A different `seed` varies the names and numbers; 0 gives the plainest.
  virtual std::optional<std::string> spell(std::span<const SymbolId> terminals, SymbolId start,
                                           uint64_t seed) const = 0;

  /// What this lexer cannot run (a predicate, an action, a custom lexer), as a phrase for results that rest on it.
  virtual std::string caveat() const { return {}; }
};

}  // namespace earley::inline lexer
