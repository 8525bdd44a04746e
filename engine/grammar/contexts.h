#pragma once

#include "engine/grammar/relations.h"

namespace earley::inline grammar {

/// For each production, the shortest way that a start symbol's sentences have to use it.
class ShortestContexts {
 public:
  /// Both must outlive this.
  ShortestContexts(const Grammar& grammar, const ShortestSentences& shortest, std::span<const SymbolId> starts);
  ShortestContexts(const Grammar& grammar, const ShortestSentences& shortest, SymbolId start)
      : ShortestContexts(grammar, shortest, std::span(&start, 1)) {}

  const Grammar& grammar() const { return *grammar_; }
  const ShortestSentences& shortest() const { return *shortest_; }
  /// The nearest start, or kNone if no sentence uses the symbol.
  SymbolId start_of(SymbolId symbol) const { return places_[symbol].start; }
  /// The item on the way from there that has the symbol after its dot. kNone for a start.
  ItemId use_of(SymbolId symbol) const { return places_[symbol].use; }

  /// In that sentence. ShortestSentences::kUnproductive if there is none.
  uint64_t tokens_around(SymbolId symbol) const { return places_[symbol].around; }
  /// Of the shortest sentence that uses it. ShortestSentences::kUnproductive if none does.
  uint64_t length(ProductionId production) const;
  /// How many rules stand above it there.
  uint32_t depth(ProductionId production) const { return places_[grammar_->production(production).lhs].depth; }
  /// Symbols that the start symbol derives, with the production's right side among them. Some sentence must use it.
  std::vector<SymbolId> form_with(ProductionId production) const;

 private:
  struct Place {
    /// The tokens around the symbol.
    uint64_t around = ShortestSentences::kUnproductive;
    ItemId use = kNone;
    uint32_t depth = 0;
    SymbolId start = kNone;
  };

  const Grammar* grammar_;
  const ShortestSentences* shortest_;
  std::vector<Place> places_;
};

}  // namespace earley::inline grammar
