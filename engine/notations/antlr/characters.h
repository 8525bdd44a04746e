// ANTLR's literals, sets and Unicode properties, turned into text and PCRE2 classes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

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

class ClassBuilder {
 public:
  ClassBuilder(Version version, bool ignore_case) : version_(version), ignore_case_(ignore_case) {}

  void add_range(char32_t first, char32_t last);
  /// `content` is the UTF-8 between the brackets of a set.
  void add_set(std::string_view content);

  /// With its brackets. Where case is ignored, it has both cases of ASCII letters; the lexer folds the others.
  std::string pattern() const;

  /// What is wrong with it, as a sentence, or empty.
  std::string problem;
  /// A property, as written, that PCRE2 does not know and that is therefore left out.
  std::string unknown_property;

 private:
  void append(char32_t first, char32_t last);
  void add_property(std::string_view& text);

  Version version_;
  bool ignore_case_;
  std::string members_;
};

}  // namespace earley::antlr
