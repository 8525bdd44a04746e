// A token's definition, written out as one string or one regex. Lark does that, and ranks its terminals by the text, so
// the spelling has to be Lark's to the letter. The same serves to write a token in a notation that has only regexes.
#pragma once

#include <unordered_map>

#include "engine/lexer/pattern.h"

namespace earley::inline lexer {

/// Of one terminal's regex, with the terminals inside it written out.
inline constexpr size_t kMaxPatternBytes = 100'000;

struct TokenPattern {
  enum class Kind : uint8_t { Literal, Regex, Damaged, TooLarge };

  Kind kind = Kind::Literal;
  /// A regex is in Python's syntax.
  std::string value;
  std::string flags;

  bool is_usable() const { return kind == Kind::Literal || kind == Kind::Regex; }
  /// With its flags, to stand inside another.
  std::string as_regex() const;
};

class TokenPatterns {
 public:
  /// Lark brackets all that is repeated. `Short` writes `[a-z]+` for its `(?:[a-z])+`.
  enum class Spelling : uint8_t { AsLark, Short };

  /// Refers to `syntax`.
  explicit TokenPatterns(const Syntax& syntax, Spelling spelling = Spelling::AsLark);

  /// A name with no definition matches its own spelling. What is recursive, or has a part that no regex can say, is
  /// Damaged.
  TokenPattern of(const Expression& expression);
  const TokenPattern& of(const Rule& token);

 private:
  TokenPattern of_parts(const Expression& expression);
  TokenPattern of_sequence(const std::vector<Expression>& items);
  TokenPattern of_repeat(const Expression& repeat);

  Spelling spelling_;
  std::unordered_map<std::string_view, const Rule*> rule_named_;
  std::unordered_map<const Rule*, TokenPattern> known_;
  size_t depth_ = 0;
  size_t bytes_in_all_ = 0;
};

}  // namespace earley::inline lexer
