#include "engine/notations/antlr/characters.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/text/characters.h"
#include "engine/text/display.h"
#include "engine/text/regex.h"

namespace earley::antlr {
namespace {

constexpr char32_t kFirstHighSurrogate = 0xD800;
constexpr char32_t kFirstLowSurrogate = 0xDC00;
constexpr char32_t kLastSurrogate = 0xDFFF;
constexpr char32_t kFirstSupplementary = 0x10000;
constexpr char32_t kLastCodePoint = 0x10FFFF;

/// Takes a character or an escape off `text`.
char32_t take_written(std::string_view& text, Version version, std::string& problem) {
  const char32_t first = take_character(text);
  if (first != '\\' || text.empty()) return first;
  if (std::string_view("bfnrtu").find(text[0]) != std::string_view::npos) {
    const std::optional<char32_t> value = take_escape(text);
    if (value && *value <= kLastCodePoint) return *value;
    problem = "`\\u` needs four hexadecimal digits, or a code point in braces.";
    return first;
  }
  if (version == Version::Four && is_ascii(text[0]) && is_name_part(text[0])) {
    problem = fmt::format("ANTLR has no escape `\\{}`.", text[0]);
  }
  return take_character(text);
}

constexpr size_t kManyRanges = 500;

bool sees_property(std::string_view text) { return text.starts_with("\\p{") || text.starts_with("\\P{"); }

}  // namespace

std::string DecodedLiteral::text() const {
  std::string text;
  for (const char32_t character : characters) text += to_utf8(character);
  return text;
}

DecodedLiteral decode_literal(std::string_view content, Version version) {
  DecodedLiteral literal;
  if (content.empty()) literal.problem = "A literal cannot be empty.";
  std::u32string& characters = literal.characters;
  while (!content.empty()) {
    const char32_t next = take_written(content, version, literal.problem);
    const char32_t last = characters.empty() ? 0 : characters.back();
    if (last >= kFirstHighSurrogate && last < kFirstLowSurrogate && next >= kFirstLowSurrogate &&
        next <= kLastSurrogate) {
      characters.back() = kFirstSupplementary + ((last - kFirstHighSurrogate) << 10) + (next - kFirstLowSurrogate);
    } else {
      characters += next;
    }
  }
  return literal;
}

std::u16string utf16_of(char32_t character) {
  std::u16string units;
  if (character >= kFirstSupplementary) {
    character -= kFirstSupplementary;
    units += static_cast<char16_t>(kFirstHighSurrogate + (character >> 10));
    character = kFirstLowSurrogate + (character & 0x3FF);
  }
  return units += static_cast<char16_t>(character);
}

std::vector<size_t> needless_backslashes(std::string_view content, std::string_view escaped_marks) {
  std::vector<size_t> offsets;
  for (size_t at = content.find('\\'); at < content.size() - 1; at = content.find('\\', at + 2)) {
    const char next = content[at + 1];
    const bool is_letter = is_ascii(next) && is_name_part(next);
    if (!is_letter && escaped_marks.find(next) == std::string_view::npos) offsets.push_back(at);
  }
  return offsets;
}

bool is_one_unit(std::string_view content) {
  if (content.starts_with("\\u{")) return content.find('}') + 1 == content.size();
  if (content.starts_with('\\')) return content.size() == (content.starts_with("\\u") ? 6 : 2);
  return !content.empty() && take_character(content) < kFirstSupplementary && content.empty();
}

void ClassBuilder::add_range(char32_t first, char32_t last) {
  if (first > last) {
    if (version_ == Version::Four) problem = "This range is empty: its first character comes after its last.";
    return;
  }
  ranges_.emplace_back(first, last);
  const bool one_case = (first >= 'a' && last <= 'z') || (first >= 'A' && last <= 'Z');
  if (ignore_case_ && one_case) ranges_.emplace_back(first ^ ('a' - 'A'), last ^ ('a' - 'A'));
  // ANTLR 3 reads UTF-16, so a range over all the surrogates takes every character that needs them.
  if (version_ == Version::Three && first <= kFirstHighSurrogate && last >= kLastSurrogate) {
    ranges_.emplace_back(kFirstSupplementary, kLastCodePoint);
  }
}

void ClassBuilder::add_set(std::string_view content, size_t& properties_left) {
  if (content.empty()) problem = "A set cannot be empty.";
  while (!content.empty() && problem.empty()) {
    const bool is_property = sees_property(content);
    if (is_property) add_property(content, properties_left);
    const char32_t first = is_property ? 0 : take_written(content, version_, problem);
    const bool is_range = content.size() > 1 && content[0] == '-';
    if (is_range) content.remove_prefix(1);
    if (is_range && (is_property || sees_property(content))) {
      problem = "A range cannot start or end with a property. For a hyphen, write `\\-`.";
    } else if (!is_property) {
      add_range(first, is_range ? take_written(content, version_, problem) : first);
    }
  }
}

void ClassBuilder::add_property(std::string_view& text, size_t& properties_left) {
  const size_t close = text.find('}');
  if (close == std::string_view::npos) {
    problem = "This property has no closing `}`.";
    return;
  }
  if (properties_left == 0) {
    problem = fmt::format("This is past the limit of {} Unicode properties in a file.", kMaxProperties);
    return;
  }
  --properties_left;
  const Ranges members = property_ranges(text.substr(3, close - 3));
  if (members.empty()) problem = fmt::format("ANTLR has no property {}.", quoted_excerpt(text.substr(0, close + 1)));
  const Ranges added = text[1] == 'p' ? members : complement_of(members, 0, kLastCodePoint);
  ranges_.insert(ranges_.end(), added.begin(), added.end());
  text.remove_prefix(close + 1);
}

std::string ClassBuilder::pattern() const {
  if (ranges_.empty()) return "[^\\x00-\\x{10ffff}]";
  const auto spelled = [](char32_t c) {
    return c < 0x80 ? regex_escape(to_utf8(c)) : fmt::format("\\x{{{:x}}}", static_cast<uint32_t>(c));
  };
  std::string members;
  // As written, so that the first member stays the plainest example. Only properties make enough to need merging.
  for (const auto& [first, last] : ranges_.size() > kManyRanges ? merged(ranges_) : ranges_) {
    members += first == last ? spelled(first) : spelled(first) + '-' + spelled(last);
  }
  return '[' + members + ']';
}

}  // namespace earley::antlr
