#include "engine/ambiguity/candidate.h"

#include <queue>

namespace earley::inline ambiguity {

bool append_shortest(const ShortestSentences& shortest, std::span<const SymbolId> symbols,
                     std::vector<SymbolId>& tokens) {
  const uint64_t length = shortest.length(symbols);
  if (length > kMaxWitnessTokens || length + tokens.size() > kMaxWitnessTokens) return false;
  for (const SymbolId symbol : symbols) {
    if (shortest.length(symbol) > 0) shortest.append(symbol, tokens);
  }
  return true;
}

std::optional<Candidate> surround(const Grammar& grammar, const ShortestSentences& shortest, ItemId item,
                                  std::span<const SymbolId> tokens) {
  const ProductionId production = grammar.production_of(item);
  const auto rhs = grammar.rhs(production);
  Candidate around{grammar.production(production).lhs};
  if (!append_shortest(shortest, rhs.first(grammar.dot_of(item)), around.tokens)) return std::nullopt;
  around.tokens.insert(around.tokens.end(), tokens.begin(), tokens.end());
  if (!append_shortest(shortest, rhs.subspan(grammar.dot_of(item) + 1), around.tokens)) return std::nullopt;
  return around;
}

FullSentences::FullSentences(const Grammar& grammar, std::span<const SymbolId> banned)
    : grammar_(&grammar), shortest_(grammar, banned), fillers_(grammar.symbol_count(), kNone) {
  using Offer = std::tuple<uint64_t, SymbolId, ProductionId>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  std::vector<Graph::Edge> empty_users;
  for (const ProductionId id : grammar.productions()) {
    const SymbolId lhs = grammar.production(id).lhs;
    if (shortest_.length(lhs) > 0) continue;
    const uint64_t length = shortest_.length(grammar.rhs(id));
    if (length == 0) {
      for (const SymbolId symbol : grammar.rhs(id)) empty_users.emplace_back(symbol, lhs);
    } else if (length <= kMaxWitnessTokens) {
      offers.emplace(length, lhs, id);
    }
  }
  const Graph users(grammar.symbol_count(), empty_users);
  while (!offers.empty()) {
    const auto [length, symbol, production] = offers.top();
    offers.pop();
    if (fillers_[symbol] != kNone) continue;
    fillers_[symbol] = production;
    for (const SymbolId user : users[symbol]) offers.emplace(length, user, production);
  }
}

std::optional<std::vector<SymbolId>> FullSentences::of(std::span<const SymbolId> symbols) const {
  std::vector<SymbolId> tokens;
  for (const SymbolId& symbol : symbols) {
    const auto form = fillers_[symbol] == kNone ? std::span(&symbol, 1) : grammar_->rhs(fillers_[symbol]);
    if (!append_shortest(shortest_, form, tokens)) return std::nullopt;
  }
  return tokens;
}

std::optional<Candidate> lift(const ShortestContexts& contexts, const Candidate& candidate, StepBudget& budget) {
  constexpr uint64_t kStepsPerLevel = 8;
  const Grammar& grammar = contexts.grammar();
  if (contexts.tokens_around(candidate.symbol) > kMaxWitnessTokens) return std::nullopt;
  std::vector<ItemId> uses;
  Candidate lifted{.symbol = candidate.symbol, .staleness = candidate.staleness};
  for (; contexts.use_of(lifted.symbol) != kNone;
       lifted.symbol = grammar.production(grammar.production_of(uses.back())).lhs) {
    if (!budget.spend(kStepsPerLevel)) return std::nullopt;
    uses.push_back(contexts.use_of(lifted.symbol));
  }
  const auto rhs_of = [&](ItemId use) { return grammar.rhs(grammar.production_of(use)); };
  for (auto use = uses.rbegin(); use != uses.rend(); ++use) {
    if (!append_shortest(contexts.shortest(), rhs_of(*use).first(grammar.dot_of(*use)), lifted.tokens))
      return std::nullopt;
  }
  lifted.tokens.insert(lifted.tokens.end(), candidate.tokens.begin(), candidate.tokens.end());
  for (const ItemId use : uses) {
    if (!append_shortest(contexts.shortest(), rhs_of(use).subspan(grammar.dot_of(use) + 1), lifted.tokens))
      return std::nullopt;
  }
  budget.charge(lifted.tokens.size());
  return lifted;
}

}  // namespace earley::inline ambiguity
