#include "engine/notations/antlr/unicode_properties.h"

#include <string>

#include "engine/text/characters.h"

namespace earley::antlr {

namespace {

// An entry is " name name :numbers;". The numbers are the distances from each end of a range to the next. They are in
// base 26, and only a number's last digit is in lower case. So "Bwj" is 48 and 9: the ASCII digits.
constexpr char kPropertyEntries[] =
#include "engine/notations/antlr/unicode_properties.inc"
    ;

char32_t take_distance(std::string_view& digits) {
  constexpr char32_t kBase = 26;
  for (char32_t distance = 0;;) {
    const char digit = digits[0];
    digits.remove_prefix(1);
    distance = distance * kBase + (to_lower(digit) - 'a');
    if (is_lower(digit)) return distance;
  }
}

}  // namespace

Ranges property_ranges(std::string_view name) {
  std::string key;
  for (const char c : name) key += c == '-' ? '_' : to_lower(c);
  const std::string_view entries(kPropertyEntries, sizeof kPropertyEntries - 1);
  const size_t entry = entries.find(' ' + key + ' ');
  if (entry == std::string_view::npos || key.find_first_of(" :") != std::string::npos) return {};
  Ranges ranges;
  char32_t last = 0;
  for (std::string_view digits = entries.substr(entries.find(':', entry) + 1); digits[0] != ';';) {
    const char32_t first = last + take_distance(digits);
    last = first + take_distance(digits);
    ranges.emplace_back(first, last);
  }
  return ranges;
}

}  // namespace earley::antlr
