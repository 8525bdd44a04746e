#include "engine/text/characters.h"

#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <iterator>

namespace earley::inline text {

size_t ascii_prefix(std::string_view text) {
  // Inputs are large and nearly always ASCII, which is passed a word at a time.
  size_t ascii = 0;
  for (uint64_t word = 0; ascii + sizeof word <= text.size(); ascii += sizeof word) {
    std::memcpy(&word, text.data() + ascii, sizeof word);
    if ((word & 0x8080808080808080) != 0) break;
  }
  while (ascii < text.size() && is_ascii(text[ascii])) ++ascii;
  return ascii;
}

size_t valid_utf8_prefix(std::string_view text) {
  return utf8::find_invalid(text.begin() + ascii_prefix(text), text.end()) - text.begin();
}

size_t character_end(std::string_view text, size_t offset) {
  if (offset >= text.size()) return text.size();
  size_t end = offset + 1;
  while (!is_ascii(text[offset]) && end < text.size() && is_continuation_byte(text[end])) ++end;
  return end;
}

char32_t take_character(std::string_view& text) {
  const char* next = text.data();
  const char32_t character = utf8::unchecked::next(next);
  text.remove_prefix(next - text.data());
  return character;
}

std::string to_utf8(char32_t character) {
  std::string text;
  utf8::unchecked::append(is_scalar_value(character) ? character : 0xFFFD, std::back_inserter(text));
  return text;
}

std::optional<char32_t> take_digits(std::string_view& text, int base, size_t least, size_t most) {
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + std::min(most, text.size()), value, base);
  const size_t count = end - text.data();
  if (error != std::errc() || count < least) return std::nullopt;
  text.remove_prefix(count);
  return value;
}

std::optional<char32_t> take_escape(std::string_view& text) {
  constexpr std::string_view kLetters = "abfnrtv\\'\"";
  constexpr std::string_view kValues = "\a\b\f\n\r\t\v\\'\"";
  if (text.empty()) return std::nullopt;
  if (is_digit(text[0])) return take_digits(text, 8, 1, 3);

  std::string_view rest = text.substr(1);
  std::optional<char32_t> value;
  if (const size_t index = kLetters.find(text[0]); index != std::string_view::npos) {
    value = kValues[index];
  } else if (text.starts_with("u{")) {
    rest.remove_prefix(1);
    value = take_digits(rest, 16, 1, 6);
    if (!rest.starts_with('}')) return std::nullopt;
    rest.remove_prefix(1);
  } else if (text[0] == 'x' || text[0] == 'u' || text[0] == 'U') {
    const size_t digits = text[0] == 'x' ? 2 : text[0] == 'u' ? 4 : 8;
    value = take_digits(rest, 16, digits, digits);
  }
  if (value) text = rest;
  return value;
}

std::string unescape(std::string_view text) {
  std::string value;
  for (size_t plain = text.find('\\'); plain != std::string_view::npos; plain = text.find('\\')) {
    value += text.substr(0, plain);
    text.remove_prefix(plain + 1);
    value += to_utf8(take_escape(text).value_or('\\'));
  }
  return value += text;
}

}  // namespace earley::inline text
