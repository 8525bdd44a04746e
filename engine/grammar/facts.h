#pragma once

#include "engine/grammar/relations.h"

namespace earley::inline grammar {

enum class Fact : uint8_t { Nullable, LeftRecursive, RightRecursive, Cyclic, Reachable, Productive };

/// What holds for each rule of the grammar as written, and why. A `*` or `+` alone makes no rule recursive.
class Facts {
 public:
  explicit Facts(const Grammar& grammar);

  bool holds(Fact fact, SymbolId symbol) const { return holds_[static_cast<size_t>(fact)][symbol]; }
  const ShortestSentences& shortest() const { return shortest_; }

  /// The derivation that shows a fact that holds, in the author's names: "S ⇒ a S N ⇒* a S". Long ones are cut with
  /// "…".
  std::string derivation(Fact fact, SymbolId symbol) const;

  /// Computed for the one symbol, in time linear in the grammar. FOLLOW counts only what the entries reach.
  std::vector<SymbolId> first(SymbolId symbol) const;
  std::vector<SymbolId> follow(SymbolId symbol) const;
  /// The derivation that puts `terminal` in the symbol's FIRST or FOLLOW.
  std::string first_derivation(SymbolId symbol, SymbolId terminal) const;
  std::string follow_derivation(SymbolId symbol, SymbolId terminal) const;

 private:
  const std::vector<bool>& table(Fact fact) const { return holds_[static_cast<size_t>(fact)]; }

  const Grammar* grammar_;
  std::vector<std::vector<bool>> holds_;
  ShortestSentences shortest_;
};

/// `unproductive-rule` and `unreachable-rule`, for the main file's rules.
std::vector<Diagnostic> symbol_diagnostics(const Syntax& syntax, const Grammar& grammar, const Facts& facts);

}  // namespace earley::inline grammar
