#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace earley::inline lexer {

/// What is known of a value in an action.
struct CodeValue {
  enum class Kind : uint8_t {
    Unknown,
    Number,
    Text,
    /// `yytext`, from byte `number` on.
    Match,
    /// What a function that reports an error returns.
    Error,
  };

  Kind kind = Kind::Unknown;
  /// For Unknown: the token that it is likely to be, or 0.
  int64_t number = 0;
  std::string_view text;
  /// The parts of the Situation that it comes from, as Needs.
  uint64_t needs = 0;

  static CodeValue of(int64_t number, uint64_t needs = 0) { return {Kind::Number, number, {}, needs}; }
  static CodeValue unknown(uint64_t needs = 0) { return {.needs = needs}; }

  bool is_number() const { return kind == Kind::Number; }
  std::optional<bool> truth() const;
};

/// For C's operators but `&&`, `||` and `,`.
CodeValue apply_unary(std::string_view mark, const CodeValue& value);
CodeValue apply_binary(std::string_view mark, const CodeValue& left, const CodeValue& right);

}  // namespace earley::inline lexer
