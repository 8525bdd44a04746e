// Actions and rewrites refer to a rule's symbols by name, and must follow when one is renamed.
#pragma once

#include "engine/notations/antlr/source.h"
#include "engine/syntax/walk.h"

namespace earley::antlr {

template <typename Visit>
void for_each_name(const Rule& rule, const Visit& visit) {
  walk_rule(rule, [&](const Expression& part) {
    if (part.kind == Expression::Kind::Name) visit(part);
  });
}

/// Passes what follows a parser rule's `->`, and adds the names in it that may be symbols to `names`.
/// After an error, which it reports, it returns false.
bool skip_rewrite(Source& source, std::vector<Span>& names);

/// Files as mentions the symbols that `rewrites` name, and those after `$` in the code from `first_code` on.
void mention_references(Source& source, const Rule& rule, std::span<const Rewrite> rewrites, size_t first_code);

}  // namespace earley::antlr
