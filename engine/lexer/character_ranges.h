// Sets of characters as lists of ranges.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace earley::inline lexer {

struct CharacterRange {
  char32_t first;
  char32_t last;

  auto operator<=>(const CharacterRange&) const = default;
};

/// Sorted, and no two touch.
using CharacterRanges = std::vector<CharacterRange>;

CharacterRanges merged(std::vector<CharacterRange> ranges);
CharacterRanges complement_of(const CharacterRanges& ranges);
bool contains(const CharacterRanges& ranges, char32_t character);

/// For a PCRE2 class that only lists characters and ranges, as most do. Nothing for any other.
std::optional<CharacterRanges> ranges_listed_in(std::string_view pattern);

/// For any PCRE2 pattern that matches one character. With a Unicode property that takes milliseconds, the first time.
CharacterRanges ranges_matched_by(const std::string& pattern);

}  // namespace earley::inline lexer
