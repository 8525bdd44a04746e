#pragma once

#include <optional>

#include "engine/ambiguity/candidate.h"
#include "engine/grammar/relations.h"

namespace earley {

/// The nonterminals that are no helpers.
std::vector<SymbolId> rule_symbols(const Grammar& grammar);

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

/// For each symbol, the shortest way to reach it from one of some roots.
class Contexts {
 public:
  /// Refers to `grammar` and `shortest`.
  Contexts(const Grammar& grammar, const ShortestSentences& shortest, std::span<const SymbolId> roots);

  /// kNone where no root reaches the symbol.
  SymbolId root_of(SymbolId symbol) const { return roots_[symbol]; }
  /// The candidate within a sentence of its root.
  std::optional<Candidate> lift(const Candidate& candidate) const;

 private:
  const Grammar* grammar_;
  const ShortestSentences* shortest_;
  std::vector<SymbolId> roots_;
  /// The item that has the symbol after its dot; kNone for a root.
  std::vector<ItemId> parents_;
};

}  // namespace earley
