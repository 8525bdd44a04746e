#pragma once

#include <utility>
#include <vector>

namespace earley::antlr {

/// A set of characters or of tokens, as the first and the last of each run.
using Ranges = std::vector<std::pair<char32_t, char32_t>>;

/// In order, and apart from each other.
Ranges merged(Ranges ranges);
/// All from `first` to `last` that are not in `ranges`, which are merged.
Ranges complement_of(const Ranges& ranges, char32_t first, char32_t last);
/// `ranges` are merged.
bool has_member(const Ranges& ranges, char32_t wanted);

}  // namespace earley::antlr
