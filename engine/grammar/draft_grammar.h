#pragma once

#include "engine/grammar/terminal_table.h"

namespace earley::inline grammar {

struct DraftProduction {
  Production production;
  std::vector<SymbolId> rhs;
};

/// A grammar whose terminals and nonterminals turn up in any order. A terminal has its final number at once; a
/// nonterminal has a provisional one until `build`.
class DraftGrammar {
 public:
  explicit DraftGrammar(const Syntax& syntax);

  TerminalTable& terminals() { return terminals_; }
  static bool is_nonterminal(SymbolId symbol) { return symbol != kNone && (symbol & kNonterminalBit) != 0; }
  const Symbol& nonterminal(SymbolId symbol) const { return nonterminals_[symbol & ~kNonterminalBit]; }

  SymbolId add_nonterminal(Symbol symbol);
  void add(const DraftProduction& draft) { builder_.add_production(draft.production, draft.rhs); }
  Grammar build() &&;

 private:
  static constexpr SymbolId kNonterminalBit = SymbolId{1} << 31;

  SymbolId renumbered(SymbolId symbol) const;

  GrammarBuilder builder_;
  TerminalTable terminals_;
  std::vector<Symbol> nonterminals_;
};

}  // namespace earley::inline grammar
