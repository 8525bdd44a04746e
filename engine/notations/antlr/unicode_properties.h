#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace earley::antlr {

/// The first and the last character of each run, in order.
using CharacterRanges = std::vector<std::pair<char32_t, char32_t>>;

/// What ANTLR 4 means by `\p{name}`. Empty if it knows no such property.
CharacterRanges property_ranges(std::string_view name);

}  // namespace earley::antlr
