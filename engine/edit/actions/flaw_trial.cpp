#include "engine/edit/actions/flaw_trial.h"

#include <algorithm>
#include <map>
#include <vector>

#include "engine/analysis/text_parser.h"

namespace earley::editing {

bool FlawSpotter::sees_it_in(const Candidate& sentence, StepBudget& budget) {
  return std::ranges::any_of(sightings_.in(sentence, budget),
                             [&](const Sighting& each) { return each.identity.id == id_; });
}

std::string objection_of_witness(const Language& before, const Language& after, const Promise& promise,
                                 const std::stop_token& stop) {
  const KnownFlaw& flaw = *promise.fixes;
  const Grammar& grammar = after.grammar();
  const SymbolId old_start =
      promise.rule == flaw.source ? flaw.rule() : before.grammar().find_rule(before.syntax().rules[promise.rule].name);
  if (old_start == kNone) return "The witness cannot be tried.";
  std::map<std::string_view, SymbolId> terminals;
  for (const SymbolId id : grammar.terminals()) terminals.try_emplace(grammar.symbol(id).name, id);
  Candidate witness{grammar.find_rule(before.grammar().symbol(old_start).name)};
  for (const SymbolId token : flaw.witness.tokens) {
    const auto found = terminals.find(before.grammar().symbol(token).name);
    if (found != terminals.end()) witness.tokens.push_back(found->second);
  }
  const auto count_in = [&](const Language& language, SymbolId start, std::span<const SymbolId> tokens) {
    TextParser parser(language);
    const Parse parse = parser.parse_tokens(tokens, {.start = start, .parse = {kMaxSampleSteps, stop}});
    return parse.accepted() ? count_trees(parse.forest, stop) : Count();
  };
  const bool is_sentence = witness.symbol != kNone && witness.tokens.size() == flaw.witness.tokens.size();
  const Count left = is_sentence ? count_in(after, witness.symbol, witness.tokens) : Count();
  if (left.clamped == 0) return "The witness would have no parse.";
  if (left.clamped == 1) return "";
  StepBudget budget(kMaxSampleSteps, stop);
  const bool has_fewer = left.clamped < count_in(before, old_start, flaw.witness.tokens).clamped;
  return has_fewer && !FlawSpotter(after, flaw.id).sees_it_in(witness, budget)
             ? ""
             : "The witness would keep both readings.";
}

}  // namespace earley::editing
