#pragma once

#include <optional>

#include "engine/base/step_budget.h"
#include "engine/grammar/contexts.h"

namespace earley::inline ambiguity {

/// No longer sentence is searched for or shown.
inline constexpr size_t kMaxWitnessTokens = 2000;

/// Tokens that a symbol of the grammar as written may derive in two ways. It is no witness until it is parsed.
struct Candidate {
  SymbolId symbol = kNone;
  std::vector<SymbolId> tokens;
  /// How much it looks like those that the search has offered before. It is no part of the order below.
  uint32_t staleness = 0;

  /// Shorter first, and otherwise an order that does not depend on how they were found.
  bool operator<(const Candidate& other) const {
    if (tokens.size() != other.tokens.size()) return tokens.size() < other.tokens.size();
    return symbol != other.symbol ? symbol < other.symbol : tokens < other.tokens;
  }
  bool operator==(const Candidate& other) const { return symbol == other.symbol && tokens == other.tokens; }
};

/// Appends the shortest sentence of each symbol. Fails if there is none, or if it would be too long for a witness.
bool append_shortest(const ShortestSentences& shortest, std::span<const SymbolId> symbols,
                     std::vector<SymbolId>& tokens);

/// A sentence of the production of `item`: `tokens` for the symbol after the dot, and the shortest for the others.
std::optional<Candidate> surround(const Grammar& grammar, const ShortestSentences& shortest, ItemId item,
                                  std::span<const SymbolId> tokens);

/// Short sentences in which no symbol is empty that need not be. Two trees over a sequence of symbols may be one and
/// the same where a symbol is empty.
class FullSentences {
 public:
  /// Refers to `grammar`.
  FullSentences(const Grammar& grammar, std::span<const SymbolId> banned);

  /// Nothing as in append_shortest.
  std::optional<std::vector<SymbolId>> of(std::span<const SymbolId> symbols) const;

 private:
  const Grammar* grammar_;
  ShortestSentences shortest_;
  /// By nullable symbol: a production that it reaches and whose shortest sentence is not empty, or kNone.
  std::vector<ProductionId> fillers_;
};

/// The candidate within the shortest sentence of its nearest start. Nothing as in append_shortest, or if the budget
/// runs out.
std::optional<Candidate> lift(const ShortestContexts& contexts, const Candidate& candidate, StepBudget& budget);

}  // namespace earley::inline ambiguity
