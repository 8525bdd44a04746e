#pragma once

#include "engine/syntax/syntax.h"

namespace earley::inline syntax {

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

/// The one Literal or Regex that a token consists of, if it does. A predicate may follow it.
inline const Expression* sole_spelling(const Rule& token) {
  if (token.alternatives.size() != 1) return nullptr;
  const std::vector<Expression>& items = token.alternatives[0].items;
  if (items.size() != 1 && (items.size() != 2 || items[1].kind != Expression::Kind::Predicate)) return nullptr;
  const Expression& item = items[0];
  return item.kind == Expression::Kind::Literal || item.kind == Expression::Kind::Regex ? &item : nullptr;
}

}  // namespace earley::inline syntax
