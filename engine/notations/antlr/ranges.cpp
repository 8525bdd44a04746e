#include "engine/notations/antlr/ranges.h"

#include <algorithm>

namespace earley::antlr {

Ranges merged(Ranges ranges) {
  std::ranges::sort(ranges);
  Ranges apart;
  for (const auto& range : ranges) {
    if (apart.empty() || range.first > apart.back().second + 1) apart.push_back(range);
    apart.back().second = std::max(apart.back().second, range.second);
  }
  return apart;
}

Ranges complement_of(const Ranges& ranges, char32_t first, char32_t last) {
  Ranges gaps;
  for (const auto& range : ranges) {
    if (range.first > first) gaps.emplace_back(first, range.first - 1);
    first = std::max<char32_t>(first, range.second + 1);
  }
  if (first <= last) gaps.emplace_back(first, last);
  return gaps;
}

bool has_member(const Ranges& ranges, char32_t wanted) {
  const auto range = std::ranges::lower_bound(ranges, wanted, {}, &Ranges::value_type::second);
  return range != ranges.end() && range->first <= wanted;
}

}  // namespace earley::antlr
