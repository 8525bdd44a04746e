#include "engine/lexer/character_ranges.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "engine/text/characters.h"
#include "engine/text/regex.h"

namespace earley::inline lexer {

namespace {

constexpr char32_t kLastCharacter = 0x10FFFF;

/// Nothing for an escape that may mean more than one character, and for a bracket.
std::optional<char32_t> take_member(std::string_view& rest) {
  if (rest.starts_with("\\x")) {
    const bool has_braces = rest.starts_with("\\x{");
    rest.remove_prefix(has_braces ? 3 : 2);
    const std::optional<char32_t> code = take_digits(rest, 16, has_braces ? 1 : 2, has_braces ? 6 : 2);
    if (has_braces && !rest.starts_with('}')) return std::nullopt;
    rest.remove_prefix(has_braces ? 1 : 0);
    return code <= kLastCharacter ? code : std::nullopt;
  }
  const bool is_escaped = rest.starts_with('\\');
  rest.remove_prefix(is_escaped ? 1 : 0);
  if (rest.empty() || (is_escaped ? is_name_part(rest[0]) : rest[0] == '[' || rest[0] == ']')) return std::nullopt;
  return take_character(rest);
}

/// All the characters that a property can tell from the one before. The planes that are left out are unassigned or
/// private, but for the last two code points of each.
const std::string& telling_characters() {
  static const std::string kText = [] {
    std::string text;
    for (char32_t character = 0; character <= kLastCharacter; ++character) {
      const bool is_uniform = (character > 0x33500 && character < 0xE0000) || character > 0xE1000;
      if (is_uniform && (character & 0xFFFF) != 0) character = std::max<char32_t>(character, (character | 0xFFFF) - 1);
      if (is_scalar_value(character)) text += to_utf8(character);
    }
    return text;
  }();
  return kText;
}

/// Where the answer may change, in order.
std::u32string edges_of(const std::string& pattern) {
  std::u32string edges;
  for (std::string_view rest = pattern; !rest.empty();) {
    const size_t length = rest.size();
    if (const std::optional<char32_t> named = take_member(rest)) edges += {*named, *named + 1};
    if (rest.size() == length) rest.remove_prefix(1);
  }
  const std::string_view text = telling_characters();
  const Regex stretch("(?:" + pattern + ")++|(?:(?!" + pattern + ")(?s:.))++");
  RegexMatcher matcher;
  for (uint32_t offset = 0; offset < text.size(); offset = matcher.match(stretch, text, offset)) {
    std::string_view rest = text.substr(offset);
    edges += take_character(rest);
  }
  std::erase_if(edges, [](char32_t edge) { return !is_scalar_value(edge); });
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

}  // namespace

CharacterRanges merged(std::vector<CharacterRange> ranges) {
  std::ranges::sort(ranges);
  CharacterRanges joined;
  for (const CharacterRange range : ranges) {
    if (joined.empty() || range.first > joined.back().last + 1) joined.push_back(range);
    joined.back().last = std::max(joined.back().last, range.last);
  }
  return joined;
}

CharacterRanges complement_of(const CharacterRanges& ranges) {
  CharacterRanges gaps;
  char32_t next = 0;
  for (const CharacterRange range : ranges) {
    if (range.first > next) gaps.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next <= kLastCharacter) gaps.push_back({next, kLastCharacter});
  return gaps;
}

bool contains(const CharacterRanges& ranges, char32_t character) {
  const auto range = std::ranges::lower_bound(ranges, character, {}, &CharacterRange::last);
  return range != ranges.end() && range->first <= character;
}

std::optional<CharacterRanges> ranges_listed_in(std::string_view pattern) {
  if (pattern == "(?s:.)") return complement_of({});
  if (!pattern.starts_with('[') || !pattern.ends_with(']')) return std::nullopt;
  const bool is_negated = pattern.starts_with("[^");
  std::string_view rest = pattern.substr(is_negated ? 2 : 1);
  rest.remove_suffix(1);
  std::vector<CharacterRange> ranges;
  do {
    const std::optional<char32_t> first = take_member(rest);
    const bool is_range = rest.size() > 1 && rest[0] == '-';
    rest.remove_prefix(is_range ? 1 : 0);
    const std::optional<char32_t> last = is_range ? take_member(rest) : first;
    if (!first || !last || *first > *last) return std::nullopt;
    ranges.push_back({*first, *last});
  } while (!rest.empty());
  return is_negated ? complement_of(merged(std::move(ranges))) : merged(std::move(ranges));
}

CharacterRanges ranges_matched_by(const std::string& pattern) {
  constexpr size_t kMostKept = 1024;
  static std::mutex mutex;
  static std::map<std::string, CharacterRanges> kept;
  const std::lock_guard lock(mutex);
  if (kept.size() > kMostKept) kept.clear();
  const auto [entry, is_new] = kept.try_emplace(pattern);
  if (!is_new) return entry->second;
  const Regex regex(pattern);
  RegexMatcher matcher;
  const std::u32string edges = edges_of(pattern) + static_cast<char32_t>(kLastCharacter + 1);
  std::vector<CharacterRange> ranges;
  for (size_t index = 0; index + 1 < edges.size(); ++index) {
    if (matcher.match(regex, to_utf8(edges[index])) != kNone) ranges.push_back({edges[index], edges[index + 1] - 1});
  }
  return entry->second = merged(std::move(ranges));
}

}  // namespace earley::inline lexer
