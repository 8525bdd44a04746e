#include "engine/syntax/rule_order.h"

#include <algorithm>
#include <utility>

namespace earley::inline syntax {

void sort_as_written(std::vector<Rule>& rules) {
  if (std::ranges::is_sorted(rules, {}, &Rule::where)) return;
  // Rules are large, so each is moved only once.
  std::vector<std::pair<Location, RuleId>> order;
  order.reserve(rules.size());
  for (RuleId id = 0; id < rules.size(); ++id) order.emplace_back(rules[id].where(), id);
  std::ranges::sort(order);
  std::vector<Rule> sorted;
  sorted.reserve(rules.size());
  for (const auto& [where, id] : order) sorted.push_back(std::move(rules[id]));
  rules = std::move(sorted);
}

}  // namespace earley::inline syntax
