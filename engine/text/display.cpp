#include "engine/text/display.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <tuple>

#include "engine/text/characters.h"
#include "engine/text/source_file.h"

namespace earley::inline text {
namespace {

using CodeRange = std::pair<char32_t, char32_t>;

/// Beyond ASCII: controls, line separators, spaces that pass for a blank or for nothing, the marks that reorder text,
/// and what XML does not allow.
constexpr std::array<CodeRange, 10> kUnprintableRanges{{{0x80, 0xA0},
                                                        {0xAD, 0xAD},
                                                        {0x61C, 0x61C},
                                                        {0x2000, 0x200B},
                                                        {0x200E, 0x200F},
                                                        {0x2028, 0x202F},
                                                        {0x205F, 0x2060},
                                                        {0x2066, 0x2069},
                                                        {0xFEFF, 0xFEFF},
                                                        {0xFFFE, 0xFFFF}}};
/// The main blocks only: a miss just shifts a caret.
constexpr std::array<CodeRange, 3> kZeroWidthRanges{{{0x300, 0x36F}, {0x200C, 0x200D}, {0xFE00, 0xFE0F}}};
constexpr std::array<CodeRange, 7> kDoubleWidthRanges{{{0x1100, 0x115F},
                                                       {0x2E80, 0xA4CF},
                                                       {0xAC00, 0xD7A3},
                                                       {0xF900, 0xFAFF},
                                                       {0xFF01, 0xFF60},
                                                       {0x1F300, 0x1FAFF},
                                                       {0x20000, 0x3FFFD}}};

bool is_in_ranges(char32_t character, std::span<const CodeRange> ranges) {
  return std::ranges::any_of(ranges,
                             [&](CodeRange range) { return range.first <= character && character <= range.second; });
}

std::string escaped_byte(char byte) {
  switch (byte) {
    case '\n': return "\\n";
    case '\r': return "\\r";
    case '\t': return "\\t";
    default: return fmt::format("\\x{:02X}", static_cast<unsigned char>(byte));
  }
}

/// A longer run of letters is data, such as a key in base 64.
constexpr size_t kLongestWholeName = 100;

bool is_name_byte(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return code >= 0x80 || std::isalnum(code) != 0 || byte == '_' || byte == '-';
}

/// The name that a cut at `at` would divide; or else the empty span there.
std::pair<size_t, size_t> name_across(std::string_view text, size_t at) {
  size_t begin = at;
  size_t end = at;
  while (begin > 0 && at - begin <= kLongestWholeName && is_name_byte(text[begin - 1])) --begin;
  while (end < text.size() && end - at <= kLongestWholeName && is_name_byte(text[end])) ++end;
  return begin < at && at < end && end - begin <= kLongestWholeName ? std::pair(begin, end) : std::pair(at, at);
}

}  // namespace

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

size_t shown_character_end(std::string_view text, size_t offset) {
  constexpr size_t kLongest = 4;
  const std::string_view bytes = text.substr(offset, character_end(text.substr(offset, kLongest), 0));
  return offset + std::max<size_t>(valid_utf8_prefix(bytes), 1);
}

std::string printable(std::string_view text) {
  std::string shown;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    end = shown_character_end(text, at);
    std::string_view bytes = text.substr(at, end - at);
    if (bytes[0] >= ' ' && bytes[0] <= '~') {
      shown += bytes[0];
    } else if (bytes.size() == 1) {
      shown += escaped_byte(bytes[0]);
    } else if (const char32_t character = take_character(bytes); is_in_ranges(character, kUnprintableRanges)) {
      shown += fmt::format("\\u{:04X}", uint32_t{character});
    } else {
      shown += text.substr(at, end - at);
    }
  }
  return shown;
}

std::optional<SpelledByte> read_byte_escape(std::string_view text) {
  if (text.size() < 2 || text[0] != '\\') return std::nullopt;
  if (const size_t letter = std::string_view("nrt\\").find(text[1]); letter != std::string_view::npos) {
    return SpelledByte{"\n\r\t\\"[letter], 2};
  }
  std::string_view digits = text.substr(2);
  const std::optional<char32_t> value = text[1] == 'x' ? take_digits(digits, 16, 2, 2) : std::nullopt;
  return value ? std::optional(SpelledByte{static_cast<char>(*value), 4}) : std::nullopt;
}

std::string excerpt(std::string_view text, size_t most) {
  size_t head = 0;
  size_t at = 0;
  const size_t tail_characters = most / 3;
  for (size_t count = 0; count < most && at < text.size(); ++count) {
    if (count + tail_characters < most) head = at;
    at = shown_character_end(text, at);
  }
  if (at == text.size()) return printable(text);
  size_t tail = text.size();
  for (size_t count = 0; count < tail_characters && tail > head; ++count) {
    const size_t end = tail--;
    while (tail > head && end - tail < 4 && is_continuation_byte(text[tail])) --tail;
  }
  const auto [first_begin, first_end] = name_across(text, head);
  const auto [last_begin, last_end] = name_across(text, tail);
  head = first_begin > 1 ? first_begin : first_end;
  tail = last_end + 1 < text.size() ? last_end : last_begin;
  if (head + 1 >= tail) return printable(text);
  // A blank shows that the name beside the gap is whole.
  const bool ends_name = head > 0 && is_name_byte(text[head - 1]) && !is_name_byte(text[head]);
  const bool begins_name = tail < text.size() && is_name_byte(text[tail]) && !is_name_byte(text[tail - 1]);
  return printable(text.substr(0, head)) + (ends_name ? " …" : "…") + (begins_name ? " " : "") +
         printable(text.substr(tail));
}

std::string with_short_headline(std::string message) {
  const std::string_view line = std::string_view(message).substr(0, message.find('\n'));
  if (line.size() <= kLongestHeadline || display_width(line) <= kLongestHeadline) return message;
  // The strongest stop wins: the first end of a sentence, else the last colon or semicolon, comma, or blank.
  constexpr size_t kShortestHeadline = 20;
  size_t best = std::string::npos;
  int best_strength = 0;
  bool is_quoted = false;
  for (size_t at = 0, count = 0; at < line.size() && count <= kLongestHeadline; ++count) {
    is_quoted = is_quoted != (line[at] == '`');
    if (line[at] == ' ' && count >= kShortestHeadline) {
      const char before = line[at - 1];
      const int strength = is_quoted                        ? 0
                           : before == '.'                  ? 4
                           : before == ':' || before == ';' ? 3
                           : before == ','                  ? 2
                                                            : 1;
      if (strength >= best_strength) std::tie(best, best_strength) = std::pair(at, strength);
      if (strength == 4) break;
    }
    at = shown_character_end(line, at);
  }
  if (best != std::string::npos) message[best] = '\n';
  return message;
}

size_t display_width(std::string_view text) {
  size_t width = ascii_prefix(text);
  text.remove_prefix(width);
  while (!text.empty()) {
    const char32_t character = take_character(text);
    if (!is_in_ranges(character, kZeroWidthRanges)) width += is_in_ranges(character, kDoubleWidthRanges) ? 2 : 1;
  }
  return width;
}

std::string padded_to(std::string_view text, size_t width) {
  return std::string(text) + std::string(width - std::min(width, display_width(text)), ' ');
}

std::vector<uint32_t> character_offsets(std::string_view text) {
  std::vector<uint32_t> before(text.size() + 1);
  for (size_t at = 0; at < text.size(); ++at) before[at + 1] = before[at] + (is_continuation_byte(text[at]) ? 0 : 1);
  return before;
}

std::string with_single_blanks(std::string_view text) {
  std::string line;
  for (const char c : text) {
    if (!is_space(c) || (!line.empty() && line.back() != ' ')) line += is_space(c) ? ' ' : c;
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

std::string quoted_excerpt(std::string_view text, size_t most) { return '`' + excerpt(text, most) + '`'; }

std::string capitalised(std::string text) {
  if (!text.empty() && is_lower(text[0])) text[0] += 'A' - 'a';
  return text;
}

std::string as_sentence(std::string clause) { return capitalised(std::move(clause)) + '.'; }

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listed(std::span<const std::string> items, std::string_view conjunction, size_t most) {
  if (items.size() < 2) return items.empty() ? "" : items[0];
  const bool is_cut = items.size() > most;
  const size_t shown = (is_cut ? most : items.size()) - 1;
  return fmt::format("{} {} {}", fmt::join(items.first(shown), ", "), conjunction,
                     is_cut ? fmt::format("{} more", items.size() - shown) : items.back());
}

}  // namespace earley::inline text
