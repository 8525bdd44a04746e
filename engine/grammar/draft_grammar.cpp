#include "engine/grammar/draft_grammar.h"

namespace earley::inline grammar {

DraftGrammar::DraftGrammar(const Syntax& syntax) : terminals_(syntax, builder_) {
  size_t alternatives = 0;
  for (const Rule& rule : syntax.rules) alternatives += rule.alternatives.size();
  builder_.reserve_productions(alternatives);
  nonterminals_.reserve(syntax.rules.size());
}

SymbolId DraftGrammar::add_nonterminal(Symbol symbol) {
  nonterminals_.push_back(std::move(symbol));
  return static_cast<SymbolId>(nonterminals_.size() - 1) | kNonterminalBit;
}

SymbolId DraftGrammar::renumbered(SymbolId symbol) const {
  return is_nonterminal(symbol) ? SymbolId((symbol & ~kNonterminalBit) + terminals_.size()) : symbol;
}

Grammar DraftGrammar::build() && {
  for (Symbol& symbol : nonterminals_) {
    symbol.owner = renumbered(symbol.owner);
    builder_.add_symbol(std::move(symbol));
  }
  builder_.renumber([&](SymbolId symbol) { return renumbered(symbol); });
  return std::move(builder_).build();
}

}  // namespace earley::inline grammar
