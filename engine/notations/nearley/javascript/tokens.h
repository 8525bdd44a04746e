#pragma once

#include <algorithm>
#include <deque>
#include <initializer_list>
#include <string>

#include "engine/syntax/syntax.h"

namespace earley::nearley {

struct CodeToken {
  enum class Kind : uint8_t { Name, Text, Regex, Number, Sign };

  Kind kind = Kind::Sign;
  bool starts_line = false;
  /// For an opening bracket the index of its partner, or of the last token if it has none. Otherwise its own index.
  uint32_t last = 0;
  /// A Text is without its quotes, and has its escapes.
  std::string_view text;
  /// Of just `text`.
  Location where;

  bool is(std::string_view word) const { return kind != Kind::Text && text == word; }
  bool is_any_of(std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(words, [&](std::string_view word) { return is(word); });
  }
};

/// Appends the tokens of some JavaScript or TypeScript. The template `` `a${b}c` `` comes as `( "a" + ( b ) + "c" )`.
void add_code_tokens(const Syntax& syntax, Location code, std::deque<CodeToken>& tokens);

/// With its escapes read.
std::string value_of_text(std::string_view text);

}  // namespace earley::nearley
