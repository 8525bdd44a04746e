#pragma once

#include "engine/notation/syntax.h"

namespace earley {

/// Visits the expressions and all inside them, each before its children. They may be const or not.
template <typename Expressions, typename Visit>
void walk_expressions(Expressions& expressions, const Visit& visit) {
  for (auto& expression : expressions) {
    visit(expression);
    walk_expressions(expression.children, visit);
  }
}

template <typename RuleType, typename Visit>
void walk_rule(RuleType& rule, const Visit& visit) {
  for (auto& alternative : rule.alternatives) walk_expressions(alternative.items, visit);
}

/// The one item that a rule consists of, if it does.
inline const Expression* sole_item(const Rule& rule) {
  const bool is_one_item = rule.alternatives.size() == 1 && rule.alternatives[0].items.size() == 1;
  return is_one_item ? rule.alternatives[0].items.data() : nullptr;
}

}  // namespace earley
