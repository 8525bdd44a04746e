#include "engine/grammar/contexts.h"

#include <deque>
#include <queue>

namespace earley::inline grammar {

ShortestContexts::ShortestContexts(const Grammar& grammar, const ShortestSentences& shortest,
                                   std::span<const SymbolId> starts)
    : grammar_(&grammar), shortest_(&shortest), places_(grammar.symbol_count()) {
  using Entry = std::pair<uint64_t, SymbolId>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (const SymbolId start : starts) {
    places_[start] = {.around = 0, .start = start};
    queue.emplace(0, start);
  }
  while (!queue.empty()) {
    const auto [around, symbol] = queue.top();
    queue.pop();
    if (around != places_[symbol].around) continue;
    for (const ProductionId id : grammar.productions_of(symbol)) {
      const uint64_t whole = length(id);
      if (whole >= ShortestSentences::kHuge) continue;
      for (ItemId item = grammar.production(id).first_item; grammar.after_dot(item) != kNone; ++item) {
        const SymbolId child = grammar.after_dot(item);
        const uint64_t offered = whole - shortest.length(child);
        if (grammar.is_terminal(child) || offered >= places_[child].around) continue;
        places_[child] = {offered, item, places_[symbol].depth + 1, places_[symbol].start};
        queue.emplace(offered, child);
      }
    }
  }
}

uint64_t ShortestContexts::length(ProductionId production) const {
  const uint64_t around = places_[grammar_->production(production).lhs].around;
  const uint64_t inside = shortest_->length(grammar_->rhs(production));
  const bool is_used = std::max(around, inside) != ShortestSentences::kUnproductive;
  return is_used ? around + inside : ShortestSentences::kUnproductive;
}

std::vector<SymbolId> ShortestContexts::form_with(ProductionId production) const {
  const std::span<const SymbolId> inside = grammar_->rhs(production);
  std::deque<SymbolId> form(inside.begin(), inside.end());
  for (ItemId use = places_[grammar_->production(production).lhs].use; use != kNone;) {
    const ProductionId parent = grammar_->production_of(use);
    const std::span<const SymbolId> rhs = grammar_->rhs(parent);
    const auto dot = rhs.begin() + grammar_->dot_of(use);
    form.insert(form.begin(), rhs.begin(), dot);
    form.insert(form.end(), dot + 1, rhs.end());
    use = places_[grammar_->production(parent).lhs].use;
  }
  return {form.begin(), form.end()};
}

}  // namespace earley::inline grammar
