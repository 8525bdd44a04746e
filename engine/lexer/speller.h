// Lexer::spell for any lexer: it makes examples from each token's definition, joins them, lexes the result, and tries
// another example or separator wherever the wrong token came back.
#pragma once

#include <memory>
#include <mutex>

#include "engine/lexer/indentation.h"
#include "engine/lexer/lexer.h"

namespace earley::inline lexer {

/// Threads may share it. It costs nothing until it is used.
class Speller {
 public:
  /// What a scanner is told to expect while a text is checked.
  enum class Expecting : uint8_t { TheToken, AnyToken };

  /// Refers to `automaton`.
  explicit Speller(const TokenAutomaton& automaton, IndentationTokens indentation = {},
                   Expecting expecting = Expecting::TheToken);
  ~Speller();

  /// As Lexer::spell_with, with `lexer.read` as the judge. The end of the input, among `terminals`, is spelled as
  /// nothing.
  std::optional<std::string> spell(const Lexer& lexer, std::span<const SymbolId> terminals,
                                   std::span<const std::string> texts, SymbolId start, uint64_t seed) const;

 private:
  class Examples;

  Examples& examples() const;

  const TokenAutomaton& automaton_;
  IndentationTokens indentation_;
  Expecting expecting_;
  mutable std::once_flag examples_once_;
  mutable std::unique_ptr<Examples> examples_;
};

}  // namespace earley::inline lexer
