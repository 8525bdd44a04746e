// Character classes and escapes that all parts share.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace earley::inline text {

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_hex_digit(char c) { return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_continuation_byte(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }
/// Every byte beyond ASCII counts as a letter.
constexpr bool is_name_start(char c) { return is_lower(c) || is_upper(c) || c == '_' || !is_ascii(c); }
constexpr bool is_name_part(char c) { return is_name_start(c) || is_digit(c); }

constexpr bool is_scalar_value(char32_t c) { return c < 0xD800 || (c > 0xDFFF && c <= 0x10FFFF); }

/// The length of the longest prefix that is ASCII, and that is UTF-8.
size_t ascii_prefix(std::string_view text);
size_t valid_utf8_prefix(std::string_view text);
/// Where the character at `offset` ends. A stray byte is one character.
size_t character_end(std::string_view text, size_t offset);
/// Takes the first character off valid UTF-8.
char32_t take_character(std::string_view& text);
/// Anything but a scalar value becomes U+FFFD.
std::string to_utf8(char32_t character);

/// Takes between `least` and `most` digits off `text`. With too few it takes none.
std::optional<char32_t> take_digits(std::string_view& text, int base, size_t least, size_t most);

/// Takes one of C's escapes off `text`, which starts after the backslash: a letter such as `n`, a quote, a backslash,
/// octal digits, `xHH`, `uHHHH`, `u{H…}` or `UHHHHHHHH`. From any other it takes nothing.
std::optional<char32_t> take_escape(std::string_view& text);

/// Reads the escapes of `take_escape`. Before any other character a backslash stands for itself.
std::string unescape(std::string_view text);

}  // namespace earley::inline text
