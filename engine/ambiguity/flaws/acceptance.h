#pragma once

#include <set>

#include "engine/ambiguity/verdicts.h"

namespace earley::inline ambiguity {

/// Whether yacc's %expect and %expect-rr are given, and name just the conflicts that precedence leaves.
bool conflicts_are_expected(const Language& language, const std::stop_token& stop);

/// Whether a bare `@ambiguous` stands on the symbol's rule.
bool is_intended(const Language& language, SymbolId symbol);

/// What the `@ambiguous(only)` tags of a grammar accept.
struct TaggedFlaws {
  std::set<uint64_t> ids;
  /// For each tag whose text shows no flaw.
  std::vector<Diagnostic> diagnostics;
};
TaggedFlaws flaws_of_tags(const Language& language, const std::stop_token& stop);

/// Accepts the flaws that show in a rule with a bare `@ambiguous`.
void accept_by_rule_tags(const Language& language, std::span<Flaw> flaws);

}  // namespace earley::inline ambiguity
