// Lark turns each terminal into one string or one regex. It ranks them by their text, so we spell them as it does.
#pragma once

#include <unordered_map>

#include "engine/lexer/pattern.h"

namespace earley::lark {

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
  /// Refers to `syntax`.
  explicit TokenPatterns(const Syntax& syntax);

  /// A name with no definition matches its own spelling.
  TokenPattern of(const Expression& expression);
  const TokenPattern& of(const Rule& token);

 private:
  TokenPattern of_parts(const Expression& expression);
  TokenPattern of_sequence(const std::vector<Expression>& items);

  std::unordered_map<std::string_view, const Rule*> rule_named_;
  std::unordered_map<const Rule*, TokenPattern> known_;
  size_t depth_ = 0;
  size_t bytes_in_all_ = 0;
};

}  // namespace earley::lark
