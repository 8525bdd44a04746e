// What the parser reads: tokens that are ready, or a scanner that cuts the text by what the parser expects.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "engine/base/bit_matrix.h"
#include "engine/grammar/grammar.h"

namespace earley::inline lexer {

struct Token {
  SymbolId terminal = kEndOfInput;
  Span span;

  bool operator==(const Token&) const = default;
};

struct LexError {
  Span span;
  /// Empty for plain "no token starts here".
  std::string message;
  /// The lexer gave up, so the text is neither accepted nor rejected.
  bool over_limit = false;
};

/// Code that we cannot run, at the first place in a text where it had a say.
struct CodeInPlay {
  uint32_t offset = 0;
  Location where;
  /// To follow "rests on": "a predicate in `NAME`".
  std::string phrase;
  /// The tag that would stand in for it: "@token NAME PATTERN".
  std::string stand_in;
};

/// Why the real lexer may cut a text in another way.
struct LexerDoubts {
  /// The code may do anything, so a rejection from there on proves nothing.
  std::optional<CodeInPlay> unfollowed;
  /// The code has a few outcomes, and the tokens follow one of them.
  std::optional<CodeInPlay> guessed;
};

class Cutter;

/// One way to cut a text: the fast case. It has no skipped tokens and none for the end of the input.
struct TokenStream {
  std::vector<Token> tokens;
  /// What stopped the lexer after the last token.
  std::optional<LexError> error;
  /// Where a text that ends too soon is reported.
  uint32_t end = 0;
  LexerDoubts doubts;
  /// Where an outcome was guessed: makes a cutter that can go the other ways too. It refers to the text.
  std::function<std::unique_ptr<Cutter>()> other_cuts;

  /// Token i gets the span [i, i + 1).
  static TokenStream of(std::span<const SymbolId> terminals);
};

/// The terminals worth trying. It has a power of two of words, and terminals beyond them share bits.
struct Expected {
  ConstBits bits;

  bool contains(SymbolId terminal) const { return has_bit(bits, terminal & (bits.size() * 64 - 1)); }
};

class Scanner {
 public:
  virtual ~Scanner() = default;

  /// Appends each expected token that can come next after `offset` (0, or the end of a token) and any ignored text.
  /// Each comes once and is not empty. Where all the rest can be ignored, also appends an empty kEndOfInput token.
  /// The parser may ask for an offset twice.
  virtual void scan(uint32_t offset, Expected expected, std::vector<Token>& found) = 0;

  /// Where nothing expected came after `offset`: the offending text, past what is ignored. Empty at the end.
  virtual Span unexpected_at(uint32_t offset) = 0;

  /// Whether a superset of the expected terminals would change the tokens. Such a scanner costs the parser its
  /// look-ahead.
  virtual bool needs_exact_expectation() const { return false; }

  /// Set when the scanner gives up. The parser then stops.
  std::optional<LexError> error;
};

using Input = std::variant<TokenStream, std::unique_ptr<Scanner>>;

}  // namespace earley::inline lexer
