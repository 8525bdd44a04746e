#include "engine/ambiguity/witnesses.h"

#include <algorithm>
#include <cassert>
#include <queue>
#include <utility>

#include "engine/ambiguity/flaws/explanation.h"
#include "engine/frontend/refusals.h"

namespace earley::inline ambiguity {

namespace {

constexpr uint64_t kStepsToFinishFlaw = 300'000;

/// A flaw that shows in several rules is told at the one that has most of what competes.
auto fitness_to_tell(const Grammar& grammar, const Flaw& flaw) {
  const auto is_own = [&](const Competitor& competitor) {
    return grammar.symbol(grammar.production(competitor.production).lhs).owner == flaw.rule();
  };
  return std::tuple(flaw.harm != Harm::Doubtful, std::ranges::count_if(flaw.cause.competitors, is_own),
                    -std::ssize(flaw.witness.tokens));
}

}  // namespace

Witnesses::Witnesses(const Language& language)
    : language_(language),
      grammar_(language.grammar()),
      parser_(language),
      sightings_(parser_),
      rule_contexts_(grammar_, parser_.shortest(), grammar_.rules()),
      entry_contexts_(grammar_, parser_.shortest(), grammar_.entries),
      rules_(grammar_.symbol_count()) {}

bool Witnesses::add_sources(const std::vector<Candidate>& candidates, StepBudget& budget) {
  std::vector<const Candidate*> by_length;
  for (const Candidate& candidate : candidates) {
    const SymbolId rule = rule_around(candidate.symbol);
    if (rule == kNone) continue;
    rules_[rule].is_source() ? waiting_.push_back(candidate) : by_length.push_back(&candidate);
  }
  std::ranges::stable_sort(by_length, {},
                           [&](const Candidate* each) { return rule_contexts_.tokens_around(each->symbol); });
  std::vector<Candidate> lifted;
  budget.lend(budget.left() / 2, [&](StepBudget& share) {
    for (const Candidate* candidate : by_length) {
      if (auto in_rule = lift(rule_contexts_, *candidate, share)) lifted.push_back(std::move(*in_rule));
    }
  });
  std::stable_sort(lifted.begin(), lifted.end());
  lifted.erase(std::unique(lifted.begin(), lifted.end()), lifted.end());
  const size_t before = source_count_;
  for (Candidate& candidate : lifted)
    rules_[candidate.symbol].is_source() ? waiting_.push_back(std::move(candidate)) : try_candidate(candidate, budget);
  return source_count_ > before;
}

void Witnesses::add_more_flaws(StepBudget& budget) {
  std::ranges::stable_sort(waiting_, {},
                           [](const Candidate& each) { return std::pair(each.staleness, each.tokens.size()); });
  budget.charge(4 * waiting_.size());
  auto next = waiting_.begin();
  for (; next != waiting_.end() && !budget.exhausted(); ++next) {
    if (const auto in_rule = lift(rule_contexts_, *next, budget)) try_candidate(*in_rule, budget);
  }
  waiting_.erase(waiting_.begin(), next);
}

void Witnesses::try_candidate(const Candidate& candidate, StepBudget& budget) {
  const auto is_banned = [&](SymbolId token) { return std::ranges::binary_search(banned(), token); };
  if (std::ranges::any_of(candidate.tokens, is_banned)) return;
  for (Sighting& sighting : sightings_.in(candidate, budget)) {
    // A new source needs a witness of its own, even for a flaw that is known.
    const bool is_source = rules_[sighting.candidate.symbol].is_source();
    const auto is_known = [&](uint64_t id) { return is_source && flaw_numbers_.contains(id); };
    if (is_source && (budget.exhausted() || !seen_.insert(sighting.identity.id).second)) continue;
    budget.lend(budget.left() / 2, [&](StepBudget& share) { sightings_.shrink(sighting, is_known, share); });
    if (!is_known(sighting.identity.id)) add_flaw(std::move(sighting), budget);
  }
}

void Witnesses::add_flaw(Sighting sighting, StepBudget& budget) {
  const SymbolId source = sighting.candidate.symbol;
  assert(!grammar_.symbol(source).is_helper() && sighting.trees[0] != sighting.trees[1]);
  // Once begun, an explanation is finished, so that no flaw is told by halves.
  StepBudget finishing(budget.left() + kStepsToFinishFlaw, budget.stop());
  std::optional<Candidate> whole = lift(entry_contexts_, sighting.candidate, finishing);
  if (whole && whole->symbol != source && !parser_.is_ambiguous(*whole, finishing)) whole.reset();
  if (!is_refused_) is_refused_ = has_refusal(language_.tool().objections());
  Flaw flaw = explain_flaw(parser_, sightings_.identifier(), std::move(sighting), whole, *is_refused_, finishing);
  budget.charge(finishing.spent());

  if (!rules_[source].is_source()) {
    rules_[source] = {Verdict::Ambiguous, "", source, flaw.witness, flaw.sentence, flaw};
    ++source_count_;
  }
  if (whole) add_heir(*whole, source);
  const auto [entry, is_new] = flaw_numbers_.try_emplace(flaw.id, flaws_.size());
  if (is_new) return flaws_.push_back(std::move(flaw));
  Flaw& told = flaws_[entry->second];
  if (fitness_to_tell(grammar_, flaw) > fitness_to_tell(grammar_, told)) {
    std::swap(flaw, told);
    told.echoes = std::move(flaw.echoes);
  }
  told.echoes.push_back(flaw.rule());
}

void Witnesses::add_heir(const Candidate& candidate, SymbolId source) {
  RuleVerdict& verdict = rules_[candidate.symbol];
  if (verdict.is_source() || (verdict.witness && verdict.witness->tokens.size() <= candidate.tokens.size())) return;
  verdict = {.verdict = Verdict::Ambiguous, .source = source, .witness = Witness{candidate.symbol, candidate.tokens}};
}

bool Witnesses::add_heirs(StepBudget& budget) {
  using Offer = std::pair<Candidate, SymbolId>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  std::vector<bool> has_passed_on(grammar_.symbol_count());
  const Graph uses = uses_of_symbols(grammar_);
  budget.spend(2 * uint64_t{grammar_.item_count()});
  const auto needs_witness = [&](SymbolId symbol) { return !has_passed_on[symbol] && !rules_[symbol].witness; };
  const auto pass_on = [&](SymbolId symbol, std::span<const SymbolId> tokens, SymbolId source) {
    has_passed_on[symbol] = true;
    for (const ItemId item : uses[symbol]) {
      if (!needs_witness(grammar_.production(grammar_.production_of(item)).lhs)) continue;
      if (!budget.spend(40 + tokens.size() + grammar_.rhs(grammar_.production_of(item)).size())) return;
      if (auto above = surround(grammar_, parser_.shortest(), item, tokens)) offers.emplace(std::move(*above), source);
    }
  };
  for (const SymbolId symbol : grammar_.nonterminals()) {
    if (rules_[symbol].witness) pass_on(symbol, rules_[symbol].witness->tokens, rules_[symbol].source);
  }
  bool has_reached_all = true;
  while (!offers.empty() && !budget.exhausted()) {
    const auto [candidate, source] = offers.top();
    offers.pop();
    if (!needs_witness(candidate.symbol)) continue;
    if (!grammar_.symbol(candidate.symbol).is_helper()) {
      if (!parser_.is_ambiguous(candidate, budget)) {
        has_reached_all = has_reached_all && parser_.has_tables(candidate.symbol);
        continue;
      }
      add_heir(candidate, source);
    }
    pass_on(candidate.symbol, candidate.tokens, source);
  }
  return has_reached_all && !budget.exhausted();
}

std::optional<RuleVerdict> Witnesses::grammar_verdict() const {
  for (const SymbolId entry : grammar_.entries) {
    const RuleVerdict& found = rules_[entry];
    if (!found.witness) continue;
    Witness witness = *found.witness;
    if (!found.is_source()) witness.text = language_.lexer().spell(witness.tokens, entry, 0);
    return RuleVerdict{.verdict = Verdict::Ambiguous, .source = found.source, .witness = std::move(witness)};
  }
  return std::nullopt;
}

}  // namespace earley::inline ambiguity
