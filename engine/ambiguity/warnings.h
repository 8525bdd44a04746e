#pragma once

#include "engine/ambiguity/verdicts.h"

namespace earley::inline ambiguity {

/// Whether yacc's %expect and %expect-rr are given, and name just the conflicts that precedence leaves.
bool conflicts_are_expected(const Language& language, const std::stop_token& stop);

/// `ambiguous-rule`, once for each flaw however many rules it makes sources. A conflict that is due to a flaw is told
/// in that flaw's warning.
std::vector<Diagnostic> rule_warnings(const Language& language, const std::vector<RuleVerdict>& rules,
                                      std::span<const ExplainedConflict> conflicts = {});

/// `conflict`, for the others.
std::vector<Diagnostic> conflict_warnings(const Language& language, const std::vector<RuleVerdict>& rules,
                                          std::span<const ExplainedConflict> conflicts, ParserKind parser);

/// `ambiguous-token`, once for each token that takes the text of others.
std::vector<Diagnostic> token_warnings(const Language& language, std::span<const TokenAmbiguity> ambiguities);

}  // namespace earley::inline ambiguity
