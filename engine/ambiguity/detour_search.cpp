#include "engine/ambiguity/detour_search.h"

#include <algorithm>
#include <utility>

namespace earley::inline ambiguity {

namespace {

/// A token that a detour adds costs as much as coming this many places later in a list of words. So a long list of
/// keywords does not hold up all else.
constexpr uint64_t kCostOfToken = 16;
constexpr uint64_t kStepsPerDetour = 12;

}  // namespace

DetourSearch::DetourSearch(const ParsingGrammar& parsing, const ShortestSentences& shortest)
    : grammar_(*parsing.grammar), shortest_(shortest), collector_(parsing, shortest) {
  // Of the copies that precedence makes, one is enough.
  std::unordered_set<uint32_t> written;
  for (const ProductionId id : grammar_.productions()) {
    const auto is_rule = [&](SymbolId symbol) { return !grammar_.is_terminal(symbol); };
    if (grammar_.production(id).written == kNone || std::ranges::none_of(grammar_.rhs(id), is_rule) ||
        shortest_.length(grammar_.rhs(id)) > kMaxWitnessTokens ||
        !written.insert(grammar_.production(id).written).second) {
      continue;
    }
    sites_.push_back({.steps = {{id}}});
    sites_.back().open.emplace(0, 0);
  }
}

std::vector<Candidate> DetourSearch::advance(const Wants& wants, StepBudget& budget) {
  while (!sites_.empty() && budget.spend(kStepsPerDetour)) {
    Site site = std::move(sites_.front());
    sites_.pop_front();
    if (collector_.want_of(site.steps[0].production, wants) != Want::Nothing && try_next(site, wants, budget))
      sites_.push_back(std::move(site));
  }
  return collector_.take_candidates();
}

bool DetourSearch::try_next(Site& site, const Wants& wants, StepBudget& budget) {
  while (!site.open.empty()) {
    const auto [cost, step] = site.open.top();
    site.open.pop();
    open_below(site, step, cost, budget);
    const ProductionId id = site.steps[step].production;
    // The shortest production makes no new sentence.
    if (step != 0 && shortest_.production(grammar_.production(id).lhs) == id) continue;
    if (const auto sentence = sentence_of(site, step))
      collector_.try_sentence(site.steps[0].production, *sentence, wants, budget);
    return true;
  }
  return false;
}

void DetourSearch::open_below(Site& site, uint32_t step, uint64_t cost, StepBudget& budget) {
  const Production& production = grammar_.production(site.steps[step].production);
  for (ItemId use = production.first_item; grammar_.after_dot(use) != kNone; ++use) {
    const SymbolId symbol = grammar_.after_dot(use);
    if (grammar_.is_terminal(symbol) || !site.reached.insert(symbol).second) continue;
    uint64_t words_before = 0;
    for (const ProductionId id : grammar_.productions_of(symbol)) {
      const auto rhs = grammar_.rhs(id);
      const uint64_t length = shortest_.length(rhs);
      budget.charge(kStepsPerDetour);
      if (length > kMaxWitnessTokens) continue;
      const bool is_word = rhs.size() == 1 && grammar_.is_terminal(rhs[0]);
      site.open.emplace(cost + kCostOfToken * (length - shortest_.length(symbol)) + (is_word ? words_before++ : 0),
                        site.steps.size());
      site.steps.push_back({id, use, step});
    }
  }
}

std::optional<std::vector<SymbolId>> DetourSearch::sentence_of(const Site& site, uint32_t step) const {
  std::vector<SymbolId> tokens;
  if (!append_shortest(shortest_, grammar_.rhs(site.steps[step].production), tokens)) return std::nullopt;
  for (; step != 0; step = site.steps[step].above) {
    std::optional<Candidate> around = surround(grammar_, shortest_, site.steps[step].use, tokens);
    if (!around) return std::nullopt;
    tokens = std::move(around->tokens);
  }
  return tokens;
}

}  // namespace earley::inline ambiguity
