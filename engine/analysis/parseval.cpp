#include "engine/analysis/parseval.h"

#include <algorithm>
#include <iterator>

namespace earley::inline analysis {
namespace {

bool counts_in_parseval(const Constituent& constituent) {
  return !constituent.is_part_of_speech && constituent.begin < constituent.end;
}

double share_matched(size_t matched, size_t total, size_t other_total) {
  if (total == 0) return other_total == 0 ? 1 : 0;
  return static_cast<double>(matched) / static_cast<double>(total);
}

/// By position between words: the smallest constituent that has it strictly inside, or null.
std::vector<const Constituent*> innermost_constituents(const std::vector<Constituent>& sorted, uint32_t last_position) {
  std::vector<const Constituent*> innermost;
  std::vector<const Constituent*> open;
  auto next = sorted.begin();
  for (uint32_t position = 0; position <= last_position; ++position) {
    while (!open.empty() && open.back()->end <= position) open.pop_back();
    innermost.push_back(open.empty() ? nullptr : open.back());
    const auto first = next;
    while (next != sorted.end() && next->begin == position) ++next;
    for (auto widest = next; widest != first;) open.push_back(&*--widest);
  }
  return innermost;
}

size_t count_crossing(const std::vector<Constituent>& gold, const std::vector<Constituent>& test) {
  uint32_t last_position = 0;
  for (const Constituent& constituent : test) last_position = std::max(last_position, constituent.end);
  const std::vector<const Constituent*> innermost = innermost_constituents(gold, last_position);
  return std::ranges::count_if(test, [&](const Constituent& constituent) {
    const Constituent* const at_begin = innermost[constituent.begin];
    const Constituent* const at_end = innermost[constituent.end];
    return (at_begin != nullptr && at_begin->end < constituent.end) ||
           (at_end != nullptr && at_end->begin > constituent.begin);
  });
}

}  // namespace

double Parseval::precision() const { return share_matched(matched, test, gold); }
double Parseval::recall() const { return share_matched(matched, gold, test); }
double Parseval::f1() const { return share_matched(2 * matched, gold + test, 0); }

Parseval& Parseval::operator+=(const Parseval& other) {
  matched += other.matched;
  gold += other.gold;
  test += other.test;
  crossing += other.crossing;
  return *this;
}

ConstituentMatch match_constituents(std::vector<Constituent> gold, std::vector<Constituent> test) {
  std::sort(gold.begin(), gold.end());
  std::sort(test.begin(), test.end());
  ConstituentMatch match;
  std::set_difference(gold.begin(), gold.end(), test.begin(), test.end(), std::back_inserter(match.only_gold));
  std::set_difference(test.begin(), test.end(), gold.begin(), gold.end(), std::back_inserter(match.only_test));
  match.figures.gold = std::ranges::count_if(gold, counts_in_parseval);
  match.figures.test = std::ranges::count_if(test, counts_in_parseval);
  match.figures.matched = match.figures.gold - std::ranges::count_if(match.only_gold, counts_in_parseval);
  match.figures.crossing = count_crossing(gold, test);
  return match;
}

}  // namespace earley::inline analysis
