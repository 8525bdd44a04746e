#include "engine/notations/antlr/characters.h"

#include <fmt/core.h>

#include "engine/text/characters.h"
#include "engine/text/regex.h"

namespace earley::antlr {
namespace {

constexpr char32_t kFirstHighSurrogate = 0xD800;
constexpr char32_t kFirstLowSurrogate = 0xDC00;
constexpr char32_t kLastSurrogate = 0xDFFF;
constexpr char32_t kFirstSupplementary = 0x10000;
constexpr char32_t kLastCodePoint = 0x10FFFF;

/// PCRE2 knows only the short names of the general categories.
constexpr std::string_view kLongCategoryNames =
    " letter:L casedletter:L& lc:L& uppercaseletter:Lu lowercaseletter:Ll titlecaseletter:Lt modifierletter:Lm"
    " otherletter:Lo mark:M combiningmark:M nonspacingmark:Mn spacingmark:Mc enclosingmark:Me number:N decimalnumber:Nd"
    " digit:Nd letternumber:Nl othernumber:No punctuation:P punct:P connectorpunctuation:Pc dashpunctuation:Pd"
    " openpunctuation:Ps closepunctuation:Pe initialpunctuation:Pi finalpunctuation:Pf otherpunctuation:Po symbol:S"
    " mathsymbol:Sm currencysymbol:Sc modifiersymbol:Sk othersymbol:So separator:Z spaceseparator:Zs lineseparator:Zl"
    " paragraphseparator:Zp other:C control:Cc cntrl:Cc format:Cf surrogate:Cs privateuse:Co unassigned:Cn ";

/// PCRE2's name for a property, or nothing.
std::optional<std::string> pcre_property(std::string_view written) {
  std::string name;
  for (const char c : written) {
    if (c != '_' && c != '-' && c != ' ') name += to_lower(c);
  }
  for (const std::string_view prefix : {"generalcategory=", "gc="}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  if (const size_t entry = kLongCategoryNames.find(' ' + name + ':'); entry != std::string_view::npos) {
    const std::string_view rest = kLongCategoryNames.substr(entry + name.size() + 2);
    return std::string(rest.substr(0, rest.find(' ')));
  }
  // To PCRE2 a script's bare name also takes in the characters that it shares with other scripts.
  for (const std::string& candidate : {"sc=" + name, name}) {
    if (name.size() <= 2 && candidate != name && name != "yi") continue;
    if (Regex(fmt::format("\\p{{{}}}", candidate)).error().empty()) return candidate;
  }
  return std::nullopt;
}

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

void ClassBuilder::add_range(char32_t first, char32_t last) {
  if (first > last) {
    problem = "This range is empty: its first character comes after its last.";
    return;
  }
  append(first, last);
  const bool one_case = (first >= 'a' && last <= 'z') || (first >= 'A' && last <= 'Z');
  if (ignore_case_ && one_case) append(first ^ ('a' - 'A'), last ^ ('a' - 'A'));
  // ANTLR 3 reads UTF-16, so a range over all the surrogates takes every character that needs them.
  if (version_ == Version::Three && first <= kFirstHighSurrogate && last >= kLastSurrogate) {
    append(kFirstSupplementary, kLastCodePoint);
  }
}

void ClassBuilder::add_set(std::string_view content) {
  if (content.empty()) problem = "A set cannot be empty.";
  while (!content.empty()) {
    if (sees_property(content)) {
      add_property(content);
      continue;
    }
    const char32_t first = take_written(content, version_, problem);
    const bool is_range = content.size() > 1 && content[0] == '-';
    if (is_range) content.remove_prefix(1);
    add_range(first, is_range ? take_written(content, version_, problem) : first);
  }
}

void ClassBuilder::add_property(std::string_view& text) {
  const size_t close = text.find('}');
  if (close == std::string_view::npos) {
    problem = "This property has no closing `}`.";
    text = {};
    return;
  }
  if (const auto name = pcre_property(text.substr(3, close - 3))) {
    members_ += fmt::format("\\{}{{{}}}", text[1], *name);
  } else {
    unknown_property = text.substr(0, close + 1);
  }
  text.remove_prefix(close + 1);
}

void ClassBuilder::append(char32_t first, char32_t last) {
  const auto spelled = [](char32_t c) {
    return c < 0x80 ? regex_escape(to_utf8(c)) : fmt::format("\\x{{{:x}}}", static_cast<uint32_t>(c));
  };
  members_ += first == last ? spelled(first) : spelled(first) + '-' + spelled(last);
}

std::string ClassBuilder::pattern() const { return members_.empty() ? "[^\\x00-\\x{10ffff}]" : '[' + members_ + ']'; }

}  // namespace earley::antlr
