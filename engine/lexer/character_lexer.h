#pragma once

#include <memory>

#include "engine/lexer/lexer.h"

namespace earley::inline lexer {

/// What a grammar with no lexer takes for one token. Where a character has several, the first token has its span and
/// the others are empty.
enum class CodeUnit : uint8_t { Character, Utf16, Byte };

struct CharacterReading {
  CodeUnit unit = CodeUnit::Character;
  /// A file ends in a line end, even where its text is a URI. So that is passed over, if no terminal has one.
  bool skips_final_line_end = false;
};

/// The units of valid UTF-8.
std::u32string code_units_of(std::string_view text, CodeUnit unit);

/// The way back. Nothing where the units make no characters.
std::optional<std::string> text_of_units(std::u32string_view units, CodeUnit unit);

/// For a syntax whose refinement is of characters. It refers to the syntax.
std::unique_ptr<Lexer> make_character_lexer(const Syntax& syntax, const Grammar& grammar, CharacterReading reading);

}  // namespace earley::inline lexer
