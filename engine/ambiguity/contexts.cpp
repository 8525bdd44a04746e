#include "engine/ambiguity/contexts.h"

#include <queue>

namespace earley {

std::vector<SymbolId> rule_symbols(const Grammar& grammar) {
  std::vector<SymbolId> rules;
  for (const SymbolId symbol : grammar.nonterminals()) {
    if (!grammar.symbol(symbol).is_helper()) rules.push_back(symbol);
  }
  return rules;
}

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

Contexts::Contexts(const Grammar& grammar, const ShortestSentences& shortest, std::span<const SymbolId> roots)
    : grammar_(&grammar),
      shortest_(&shortest),
      roots_(grammar.symbol_count(), kNone),
      parents_(grammar.symbol_count(), kNone) {
  using Entry = std::pair<uint64_t, SymbolId>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> nearest;
  std::vector<uint64_t> distances(grammar.symbol_count(), kMaxWitnessTokens);
  for (const SymbolId root : roots) {
    roots_[root] = root;
    nearest.emplace(distances[root] = 0, root);
  }
  while (!nearest.empty()) {
    const auto [distance, symbol] = nearest.top();
    nearest.pop();
    if (distance > distances[symbol]) continue;
    for (const ProductionId id : grammar.productions_of(symbol)) {
      const uint64_t length = shortest.length(grammar.rhs(id));
      if (length >= ShortestSentences::kHuge) continue;
      for (ItemId item = grammar.production(id).first_item; grammar.after_dot(item) != kNone; ++item) {
        const SymbolId child = grammar.after_dot(item);
        const uint64_t further = distance + length - shortest.length(child);
        if (grammar.is_terminal(child) || further >= distances[child]) continue;
        roots_[child] = roots_[symbol];
        parents_[child] = item;
        nearest.emplace(distances[child] = further, child);
      }
    }
  }
}

std::optional<Candidate> Contexts::lift(const Candidate& candidate) const {
  if (roots_[candidate.symbol] == kNone) return std::nullopt;
  std::optional<Candidate> lifted = candidate;
  while (lifted && parents_[lifted->symbol] != kNone) {
    lifted = surround(*grammar_, *shortest_, parents_[lifted->symbol], lifted->tokens);
  }
  return lifted;
}

}  // namespace earley
