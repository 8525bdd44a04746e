#include "engine/edit/actions/flaws.h"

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

std::optional<KnownFlaw> known_flaw(const Language& language, const Flaw& flaw) {
  const RuleId rule = language.grammar().symbol(flaw.rule()).rule;
  const Location name = language.syntax().rules[rule].where();
  if (name.file != kMainFile) return std::nullopt;
  return KnownFlaw{flaw, rule, name.span, suspects_of(language.grammar(), flaw.cause)};
}

std::vector<KnownFlaw> known_flaws(const Language& language, const Verdicts& verdicts) {
  std::vector<KnownFlaw> flaws;
  for (const Flaw& flaw : verdicts.flaws) {
    if (flaw.is_accepted()) continue;
    if (std::optional<KnownFlaw> known = known_flaw(language, flaw)) flaws.push_back(std::move(*known));
  }
  return flaws;
}

}  // namespace earley::editing
