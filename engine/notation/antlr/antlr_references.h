// Actions and rewrites refer to a rule's symbols by name, and must follow when one is renamed.
#pragma once

#include "engine/notation/antlr/antlr_source.h"

namespace earley::antlr {

/// Calls `visit` on each expression of one kind, in the order written.
template <typename Visit>
void for_each_of(Expression::Kind kind, const Expression& expression, Visit&& visit) {
  if (expression.kind == kind) visit(expression);
  for (const Expression& child : expression.children) for_each_of(kind, child, visit);
}

template <typename Visit>
void for_each_of(Expression::Kind kind, const Rule& rule, Visit&& visit) {
  for (const Alternative& alternative : rule.alternatives) {
    for (const Expression& item : alternative.items) for_each_of(kind, item, visit);
  }
}

template <typename Whole, typename Visit>
void for_each_name(const Whole& whole, Visit&& visit) {
  for_each_of(Expression::Kind::Name, whole, visit);
}

/// Passes what follows a parser rule's `->`, and adds the names in it that may be symbols to `names`.
/// After an error, which it reports, it returns false.
bool skip_rewrite(Source& source, std::vector<Span>& names);

/// Files as mentions those of `rewritten`, and of the `$names` in the code from `first_code` on, that are symbols.
void mention_references(Source& source, const Rule& rule, std::span<const Span> rewritten, size_t first_code);

}  // namespace earley::antlr
