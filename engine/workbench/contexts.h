#pragma once

#include "engine/grammar/relations.h"

namespace earley {

/// For each production, the shortest way that a start symbol's sentences have to use it.
class ShortestContexts {
 public:
  /// Both must outlive this.
  ShortestContexts(const Grammar& grammar, const ShortestSentences& shortest, SymbolId start);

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
    /// The item that has the symbol after its dot.
    ItemId use = kNone;
    uint32_t depth = 0;
  };

  const Grammar* grammar_;
  const ShortestSentences* shortest_;
  std::vector<Place> places_;
};

}  // namespace earley
