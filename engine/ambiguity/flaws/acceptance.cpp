#include "engine/ambiguity/flaws/acceptance.h"

#include <algorithm>
#include <set>

#include "engine/grammar/lr/actions.h"

namespace earley::inline ambiguity {

bool conflicts_are_expected(const Language& language, const std::stop_token& stop) {
  const Syntax& syntax = language.syntax();
  if (!syntax.expected_shift_conflicts && !syntax.expected_reduce_conflicts) return false;
  const ConflictCounts expected{syntax.expected_shift_conflicts.value_or(0),
                                syntax.expected_reduce_conflicts.value_or(0)};
  if (expected == ConflictCounts{}) return false;
  const auto tables = language.lr_tables(language.declared_starts().front(), language.grammar().lr_method, stop);
  return tables && tables->counts() == expected;
}

bool is_intended(const Language& language, SymbolId symbol) {
  const RuleId rule = language.grammar().symbol(symbol).rule;
  return rule != kNone && language.tags().is_ambiguous_on_purpose(rule);
}

void accept_by_rule_tags(const Language& language, std::span<Flaw> flaws) {
  const auto has_tag = [&](SymbolId rule) { return is_intended(language, rule); };
  std::set<uint64_t> accepted_kin;
  for (Flaw& flaw : flaws) {
    if (flaw.acceptance == Flaw::Acceptance::RuleTag) flaw.acceptance = Flaw::Acceptance::None;
    if (!has_tag(flaw.rule()) && std::ranges::none_of(flaw.echoes, has_tag)) continue;
    flaw.acceptance = Flaw::Acceptance::RuleTag;
    accepted_kin.insert(flaw.kin.begin(), flaw.kin.end());
  }
  // The tag answers a warning, and so all that the warning stood for.
  for (Flaw& flaw : flaws) {
    if (!flaw.is_accepted() &&
        std::ranges::any_of(flaw.kin, [&](uint64_t hash) { return accepted_kin.contains(hash); }))
      flaw.acceptance = Flaw::Acceptance::RuleTag;
  }
}

}  // namespace earley::inline ambiguity
