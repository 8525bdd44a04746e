#pragma once

#include <string>
#include <string_view>

namespace earley::inline lexer {

// Bytes that are not UTF-8, in a text whose tool reads on past them.

/// Takes one character off a text that is not empty. Stray bytes become U+FFFD, as many at a time as in Java.
char32_t take_character_or_replacement(std::string_view& text);

/// A text as PCRE2 needs it, with the same offsets: each stray byte has become ASCII's substitute character.
class MendedText {
 public:
  /// Refers to `text`.
  explicit MendedText(std::string_view text);

  std::string_view view() const { return copy_.empty() ? text_ : copy_; }

 private:
  std::string_view text_;
  std::string copy_;
};

/// The bytes that the characters of `text` stand for, in an automaton that reads bytes.
std::string as_bytes(std::string_view text);

}  // namespace earley::inline lexer
