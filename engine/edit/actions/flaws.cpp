#include "engine/edit/actions/flaws.h"

#include <set>

namespace earley::editing {
namespace {

std::vector<Suspect> suspects_of(const Grammar& grammar, const Cause& cause) {
  std::vector<Suspect> suspects;
  for (const Competitor& competitor : cause.competitors) {
    const Production& production = grammar.production(competitor.production);
    if (competitor.where.file != kMainFile || production.alternative == kNone) return {};
    suspects.push_back({grammar.symbol(production.lhs).rule, production.alternative, competitor.where.span});
  }
  return suspects;
}

}  // namespace

std::vector<KnownFlaw> known_flaws(const Language& language, const Verdicts& verdicts) {
  const Grammar& grammar = language.grammar();
  std::vector<KnownFlaw> flaws;
  std::set<RuleId> seen;
  for (SymbolId symbol = 0; symbol < verdicts.rules.size(); ++symbol) {
    const RuleVerdict& verdict = verdicts.rules[symbol];
    if (!verdict.flaw || !verdict.witness) continue;
    const RuleId rule = grammar.symbol(symbol).rule;
    const Location name = language.syntax().rules[rule].where();
    if (name.file != kMainFile || language.tags().is_ambiguous_on_purpose(rule)) continue;
    // The instances of a template share their rule.
    if (!seen.insert(rule).second) continue;

    const Cause& cause = verdict.flaw->cause;
    KnownFlaw flaw{rule, name.span, cause.kind, suspects_of(grammar, cause), {}, verdict.witness->text};
    for (const SymbolId token : verdict.witness->tokens) flaw.tokens.push_back(grammar.symbol(token).name);
    flaws.push_back(std::move(flaw));
  }
  return flaws;
}

}  // namespace earley::editing
