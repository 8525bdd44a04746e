#include "engine/notations/bnf/spellings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace earley::bnf {
namespace {

/// Bounds each search for a closing bracket, so that a long line of opening ones takes linear time.
constexpr size_t kLongestBracket = 4000;

/// Where one is a prefix of another, the longer comes first.
/// U+F0AE and U+F0E0 are the arrows of the Symbol and Wingdings fonts, as slides give them.
constexpr auto kDefiningMarks = std::to_array<std::string_view>(
    {"->", "::==", "::=", "→", ":=", "-->", "--->", "- >", ":: =", "==>", "=>", ":", "=", "⟶",      "–>",
     "—>", "−>",   "−→",  "⇒", "⟹",  "➝",   "➔",    "➞",   "➜",    "⭢", "∷=", "⩴", "≔", "\uF0AE", "\uF0E0"});
constexpr auto kWidePunctuation = std::to_array<std::string_view>({"⟨", "⟩", "“", "”", "„", "‘", "…"});
/// Editors curl quotes either way round, and often only one of a pair.
constexpr auto kDoubleQuotes = std::to_array<std::string_view>({"\"", "“", "”", "„"});
constexpr auto kSingleQuotes = std::to_array<std::string_view>({"'", "‘", "’"});

constexpr std::array<CommentMarks, 12> kComments{{
    {"#", "", [](std::string_view rest) { return code_point_length(rest) > 0; }},
    {"//", ""},
    {"/*", "*/"},
    {"(*", "*)", [](std::string_view rest) { return rest.starts_with("(*)"); }, true},
    // W3C's notes on well-formedness and validity constraints.
    {"[WFC:", "]"},
    {"[ WFC:", "]"},
    {"[wfc:", "]"},
    {"[ wfc:", "]"},
    {"[VC:", "]"},
    {"[ VC:", "]"},
    {"[vc:", "]"},
    {"[ vc:", "]"},
}};

constexpr auto kAsciiNameParts = [] {
  std::array<bool, 256> table{};
  for (char c = 0; c < 0x7F; ++c) table[c] = is_name_part(c);
  return table;
}();

char char_at(std::string_view text, size_t index) { return index < text.size() ? text[index] : '\0'; }

size_t prefix_among(std::string_view text, std::span<const std::string_view> prefixes) {
  const auto found = std::ranges::find_if(
      prefixes, [&](std::string_view prefix) { return char_at(text, 0) == prefix[0] && text.starts_with(prefix); });
  return found == prefixes.end() ? 0 : found->size();
}

template <typename Test>
size_t run_end(std::string_view text, size_t index, Test test) {
  while (index < text.size() && test(text[index])) ++index;
  return index;
}

bool is_letter_at(std::string_view text, size_t index) {
  const char c = char_at(text, index);
  if (is_ascii(c)) return is_name_part(c);
  const std::string_view rest = text.substr(index);
  // Most alphabets start with none of the bytes that these marks do.
  if (std::string_view("\xC2\xE2\xE3\xEF").find(c) == std::string_view::npos) return true;
  return prefix_among(rest, kWidePunctuation) + prefix_among(rest, kDefiningMarks) + wide_blank_length(rest) == 0;
}

/// Tells `E'` and `A'B'` from the quote in `expr'+'term`.
bool is_prime(std::string_view text, char before) {
  const char next = char_at(text, 1);
  if (next == '\0' || next == '\'' || is_space(next)) return true;
  if (std::string_view("|)]};,").find(next) != std::string_view::npos) return char_at(text, 2) != '\'';
  const std::string_view near = text.substr(0, kLongestBracket);
  const size_t end = run_end(near, 1, [](char c) { return c != '\'' && !is_space(c); });
  if (char_at(near, end) != '\'') return true;
  const bool is_keyword = end > 2 && std::ranges::all_of(near.substr(1, end - 1), is_upper);
  return is_upper(before) && is_upper(near[end - 1]) && !is_keyword;
}

/// How much at `index` continues a name, beyond plain ASCII letters.
size_t name_extension(std::string_view text, size_t index) {
  switch (char_at(text, index)) {
    case '^':
      if (const size_t length = angled_name_length(text.substr(index + 1))) return length + 1;
      [[fallthrough]];
    case '-':
    case '/': return is_letter_at(text, index + 1) ? 1 : 0;
    case '$': return 1;
    case '\'': return is_prime(text.substr(index), text[index - 1]) ? 1 : 0;
    default: return is_letter_at(text, index) ? character_end(text, index) - index : 0;
  }
}

size_t gap_end(std::string_view text, size_t index) {
  while (true) {
    index = run_end(text, index, [](char c) { return is_space(c); });
    const size_t blank = wide_blank_length(text.substr(index));
    if (blank == 0) return index;
    index += blank;
  }
}

/// W3C's `[12a]`, or a textbook's `(1)`, `1)` or `1.`, with the blanks after it.
size_t rule_number_length(std::string_view text) {
  const char open = char_at(text, 0);
  const size_t begin = open == '[' || open == '(' ? 1 : 0;
  if (!is_digit(char_at(text, begin))) return 0;
  if (open == '[') {
    const size_t end = run_end(text, 1, [](char c) { return is_name_part(c) || c == '.'; });
    return char_at(text, end) == ']' ? gap_end(text, end + 1) : 0;
  }
  const size_t end = run_end(text, begin, is_digit);
  const bool is_closed = char_at(text, end) == ')' || (begin == 0 && char_at(text, end) == '.');
  return is_closed && is_blank(char_at(text, end + 1)) ? run_end(text, end + 1, is_blank) : 0;
}

bool is_ascending_range(std::string_view text) {
  if (text.size() < 3 || text[1] != '-' || text[0] >= text[2]) return false;
  return (is_digit(text[0]) && is_digit(text[2])) || (is_lower(text[0]) && is_lower(text[2])) ||
         (is_upper(text[0]) && is_upper(text[2]));
}

char32_t take_class_member(std::string_view& content) {
  if (!content.starts_with("#x") || !is_hex_digit(char_at(content, 2))) return take_character(content);
  content.remove_prefix(2);
  return *take_digits(content, 16, 1, 8);
}

}  // namespace

std::span<const CommentMarks> comment_marks() { return kComments; }

bool starts_dash_comment(std::string_view text) {
  return text.starts_with("--") && prefix_among(text, kDefiningMarks) == 0;
}

size_t line_comment_mark_length(std::string_view text) {
  if (starts_dash_comment(text)) return 2;
  return text.starts_with('%') && is_space(char_at(text, 1)) && !text.starts_with("% start") ? 1 : 0;
}

size_t bare_name_length(std::string_view text) {
  // `’` is a prime in `E’`, but a quote in `’a’`.
  if (!is_letter_at(text, 0) || (text.starts_with("’") && raw_literal_at(text))) return 0;
  size_t end = 0;
  while (true) {
    end = run_end(text, end, [](char c) { return kAsciiNameParts[static_cast<unsigned char>(c)]; });
    const size_t more = name_extension(text, end);
    if (more == 0) return end;
    end += more;
  }
}

size_t spaced_name_length(std::string_view text) {
  size_t end = bare_name_length(text);
  while (end > 0 && char_at(text, end) == ' ' && is_letter_at(text, end + 1)) {
    end += 1 + bare_name_length(text.substr(end + 1));
  }
  return end;
}

size_t angled_name_length(std::string_view text) {
  const bool is_wide = text.starts_with("⟨");
  if (!is_wide && !text.starts_with('<')) return 0;
  const std::string_view close = is_wide ? "⟩" : ">";
  const size_t begin = close.size();
  bool is_prose = false;
  for (size_t end = begin; end < std::min(text.size(), kLongestBracket); ++end) {
    if (text.substr(end).starts_with(close)) {
      return end > begin && !is_blank(text[begin]) && !is_blank(text[end - 1]) ? end + close.size() : 0;
    }
    const char c = text[end];
    if (is_line_end(c) || c == '<' || (c == '"' && !is_prose) || (c == '|' && is_blank(text[end - 1]))) return 0;
    is_prose |= is_blank(c);
  }
  return 0;
}

std::string_view without_angles(std::string_view name) {
  const size_t bracket = name.starts_with('<') ? 1 : name.starts_with("⟨") ? std::string_view("⟨").size() : 0;
  return name.substr(bracket, name.size() - 2 * bracket);
}

size_t regex_length(std::string_view text) {
  if (char_at(text, 0) != '/' || is_space(char_at(text, 1))) return 0;
  bool in_class = false;
  for (size_t index = 1; index < std::min(text.size(), kLongestBracket) && !is_line_end(text[index]); ++index) {
    const char c = text[index];
    if (c == '\\' && !is_line_end(char_at(text, index + 1))) ++index;
    if (c == '[' || c == ']') in_class = c == '[';
    if (c != '/' || in_class) continue;
    const size_t end = run_end(text, index + 1, [](char flag) { return flag == 'i' || flag == 's' || flag == 'm'; });
    const bool is_between_blanks = is_blank(text[index - 1]) && text[index - 2] == '|';
    return index == 1 || is_between_blanks || is_name_part(char_at(text, end)) ? 0 : end;
  }
  return 0;
}

size_t code_point_length(std::string_view text) {
  if (!text.starts_with("#x")) return 0;
  const size_t end = run_end(text, 2, is_hex_digit);
  return end > 2 && end <= 10 && !is_name_part(char_at(text, end)) ? end : 0;
}

size_t ellipsis_length(std::string_view text) {
  constexpr std::array<std::string_view, 3> kEllipses{"...", "..", "…"};
  return prefix_among(text, kEllipses);
}

size_t weight_length(std::string_view text) {
  if (char_at(text, 0) != '[') return 0;
  size_t end = run_end(text, 1, is_digit);
  if (char_at(text, end) == '.') end = run_end(text, end + 1, is_digit);
  if (end == 1 || text.substr(1, end - 1) == ".") return 0;
  if (char_at(text, end) == 'e' || char_at(text, end) == 'E') {
    const size_t digits = end + (char_at(text, end + 1) == '-' || char_at(text, end + 1) == '+' ? 2 : 1);
    if (is_digit(char_at(text, digits))) end = run_end(text, digits, is_digit);
  }
  return char_at(text, end) == ']' ? end + 1 : 0;
}

size_t quote_length(std::string_view text) {
  return prefix_among(text, kDoubleQuotes) + prefix_among(text, kSingleQuotes);
}

bool is_lone_backslash(std::string_view text, bool is_iso) {
  if (char_at(text, 1) != '\\' || char_at(text, 2) != text[0]) return false;
  if (text.size() == 3 || is_space(text[3])) return true;
  if (!is_iso || std::string_view(",;|)]}.").find(text[3]) == std::string_view::npos) return false;
  // It is, if the quotes in the rest of the line then pair up.
  char open = '\0';
  for (const char c : text.substr(3, kLongestBracket)) {
    if (is_line_end(c)) break;
    if (c == open || (open == '\0' && (c == '"' || c == '\''))) open = open == '\0' ? c : '\0';
  }
  return open == '\0';
}

std::optional<RawLiteral> raw_literal_at(std::string_view text) {
  const std::string_view near = text.substr(0, kLongestBracket);
  if (text.starts_with('`')) {
    const size_t end = run_end(near, 1, [](char c) { return c != '`' && !is_space(c); });
    if (end == 1 || char_at(near, end) != '`') return std::nullopt;
    return RawLiteral{text.substr(1, end - 1), end + 1};
  }
  const size_t begin = is_ascii(char_at(text, 0)) ? 0 : quote_length(text);
  if (begin == 0) return std::nullopt;
  std::span<const std::string_view> quotes = kSingleQuotes;
  if (prefix_among(text, kDoubleQuotes) > 0) quotes = kDoubleQuotes;
  for (size_t end = begin; end < near.size() && !is_line_end(near[end]); ++end) {
    const size_t close = prefix_among(text.substr(end), quotes);
    // In `“"”` and `‘it's’`, the straight quote is text.
    if (close > 1 || (close == 1 && !is_name_part(char_at(text, end + 1)))) {
      return RawLiteral{text.substr(begin, end - begin), end + close};
    }
  }
  return std::nullopt;
}

std::optional<std::string_view> bracket_content(std::string_view text) {
  if (!text.starts_with('[')) return std::nullopt;
  const std::string_view near = text.substr(0, kLongestBracket);
  size_t inner_brackets = 0;
  const size_t end = run_end(near, 1, [&](char c) {
    inner_brackets += c == '[' ? 1 : 0;
    return c != ']' && !is_line_end(c) && inner_brackets < 3;
  });
  if (char_at(near, end) != ']') return std::nullopt;
  return text.substr(1, end - 1);
}

bool is_plainly_a_class(std::string_view content) {
  if (content.empty()) return false;
  if (content[0] == '^' || code_point_length(content) > 0) return true;
  const std::string_view first = content.substr(run_end(content, 0, is_blank));
  if (raw_literal_at(first) || (quote_length(first) == 1 && first.rfind(first[0]) > 0)) return false;
  if (content.starts_with(' ') && content.ends_with(' ')) return false;
  if (content.find('\\') != std::string_view::npos && content.find_first_of("\"'/") == std::string_view::npos)
    return true;

  // A hyphenated name such as `a-list` leaves more letters outside its "range" than a class does.
  size_t ranges = 0;
  size_t loose_letters = 0;
  while (!content.empty()) {
    const bool is_range = is_ascending_range(content);
    ranges += is_range ? 1 : 0;
    loose_letters += !is_range && is_name_part(content[0]) && content[0] != '_' ? 1 : 0;
    content.remove_prefix(is_range ? 3 : 1);
  }
  return loose_letters <= ranges;
}

std::string to_character_set(std::string_view content) {
  std::string set = "[";
  if (content.size() > 1 && content[0] == '^') {
    set += '^';
    content.remove_prefix(1);
  }
  while (!content.empty()) {
    set += fmt::format("\\x{{{:x}}}", static_cast<uint32_t>(take_class_member(content)));
    if (content.size() > 1 && content[0] == '-') {
      content.remove_prefix(1);
      set += fmt::format("-\\x{{{:x}}}", static_cast<uint32_t>(take_class_member(content)));
    }
  }
  return set + "]";
}

std::optional<Head> head_at(std::string_view text, uint32_t offset) {
  const auto name = static_cast<uint32_t>(offset + rule_number_length(text.substr(offset)));
  const std::string_view rest = text.substr(name);
  const auto followed_by_mark = [&](size_t length) -> std::optional<Head> {
    const auto mark = static_cast<uint32_t>(gap_end(text, name + length));
    const size_t mark_length = prefix_among(text.substr(mark), kDefiningMarks);
    if (length == 0 || mark_length == 0) return std::nullopt;
    return Head{
        offset, {name, static_cast<uint32_t>(name + length)}, {mark, static_cast<uint32_t>(mark + mark_length)}};
  };
  if (const size_t length = angled_name_length(rest)) return followed_by_mark(length);
  if (const auto head = followed_by_mark(bare_name_length(rest))) return head;
  const auto spaced = followed_by_mark(spaced_name_length(rest));
  return spaced && spaced->mark.in(text) == "=" ? spaced : std::nullopt;
}

}  // namespace earley::bnf
