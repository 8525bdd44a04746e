// ANTLR's literals, sets and Unicode properties, turned into text and PCRE2 classes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/notations/antlr/unicode_properties.h"

namespace earley::antlr {

enum class Version : uint8_t { Three, Four };

struct DecodedLiteral {
  std::u32string characters;
  /// What is wrong with it, as a sentence, or empty.
  std::string problem;

  /// In UTF-8.
  std::string text() const;
};

/// `content` is the UTF-8 between the quotes.
DecodedLiteral decode_literal(std::string_view content, Version version);

/// As ANTLR 3 reads a text.
std::u16string utf16_of(char32_t character);

/// The offsets of the backslashes that stand before a mark other than `escaped_marks`.
std::vector<size_t> needless_backslashes(std::string_view content, std::string_view escaped_marks);

/// Whether ANTLR 4 takes a literal for one character. It reads UTF-16, so an emoji is two unless it is `\u{…}`.
bool is_one_unit(std::string_view content);

/// Each is spelled out as up to a thousand ranges.
inline constexpr size_t kMaxProperties = 2000;

class ClassBuilder {
 public:
  ClassBuilder(Version version, bool ignore_case) : version_(version), ignore_case_(ignore_case) {}

  void add_range(char32_t first, char32_t last);
  /// `content` is the UTF-8 between the brackets of a set.
  void add_set(std::string_view content, size_t& properties_left);

  /// With its brackets. Where case is ignored, it has both cases of ASCII letters; the lexer folds the others.
  std::string pattern() const;

  /// What is wrong with it, as a sentence, or empty.
  std::string problem;

 private:
  void add_property(std::string_view& text, size_t& properties_left);

  Version version_;
  bool ignore_case_;
  Ranges ranges_;
};

}  // namespace earley::antlr
