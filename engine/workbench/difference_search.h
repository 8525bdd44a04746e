#pragma once

#include "engine/workbench/compare.h"
#include "engine/workbench/lexer_comparison.h"

namespace earley::inline workbench {

/// What the searches from all rules of two grammars share.
struct GrammarPair {
  GrammarPair(const Language& old_language, const Language& new_language, const std::array<SymbolId, 2>& starts,
              StepBudget& budget);

  /// By side.
  std::array<const Language*, 2> languages;
  TerminalPairing pairing;
  /// By side and production: whether the other grammar has none that is written like it.
  std::array<std::vector<bool>, 2> is_changed;
  /// Both have a lexer for real text.
  bool has_texts;
  LexerComparison lexers;
};

/// Compares the sentences of one rule of each grammar. Its result has no assumptions and nothing of the corpus.
Comparison search_differences(const GrammarPair& pair, const std::array<SymbolId, 2>& starts,
                              const CompareOptions& options, StepBudget& budget);

}  // namespace earley::inline workbench
