#include "engine/ambiguity/verdicts.h"

namespace earley {

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 4> kNames{"unknown", "ambiguous", "unambiguous", "resolved"};
  return kNames[static_cast<size_t>(verdict)];
}

std::string Witness::shown(const Grammar& grammar) const {
  if (text) return *text;
  std::string names;
  for (const SymbolId token : tokens) names += (names.empty() ? "" : " ") + grammar.symbol(token).name;
  return names;
}

class VerdictCache {};
std::shared_ptr<VerdictCache> make_verdict_cache() { return std::make_shared<VerdictCache>(); }

Verdicts decide(const Language& language, const DecideOptions&) {
  return {.rules = std::vector<RuleVerdict>(language.grammar().symbol_count())};
}

}  // namespace earley
