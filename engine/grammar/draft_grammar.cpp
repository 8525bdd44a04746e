#include "engine/grammar/draft_grammar.h"

namespace earley {

SymbolId DraftGrammar::add_nonterminal(Symbol symbol) {
  nonterminals_.push_back(std::move(symbol));
  return static_cast<SymbolId>(nonterminals_.size() - 1) | kNonterminalBit;
}

void DraftGrammar::add(const DraftProduction& draft) {
  productions_.push_back(draft.production);
  productions_.back().length = static_cast<uint32_t>(draft.rhs.size());
  right_sides_.insert(right_sides_.end(), draft.rhs.begin(), draft.rhs.end());
}

SymbolId DraftGrammar::renumbered(SymbolId symbol) const {
  return is_nonterminal(symbol) ? (symbol & ~kNonterminalBit) + terminals_.size() : symbol;
}

Grammar DraftGrammar::build() && {
  for (Symbol& symbol : nonterminals_) {
    symbol.owner = renumbered(symbol.owner);
    builder_.add_symbol(std::move(symbol));
  }
  for (SymbolId& symbol : right_sides_) symbol = renumbered(symbol);
  std::span<const SymbolId> rest = right_sides_;
  for (Production& production : productions_) {
    production.lhs = renumbered(production.lhs);
    builder_.add_production(production, rest.first(production.length));
    rest = rest.subspan(production.length);
  }
  return std::move(builder_).build();
}

}  // namespace earley
