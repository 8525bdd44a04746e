#include <map>

#include "engine/grammar/precedence.h"

namespace earley::inline grammar {

Grammar separate_dynamic_precedence(const Grammar& grammar) {
  GrammarBuilder builder(grammar);
  const auto add_link = [&](SymbolId from, const Production& like, uint32_t precedence) {
    const SymbolId to = builder.add_symbol(grammar.symbol(like.lhs));
    builder.add_production({.lhs = from, .where = like.where, .dynamic_precedence = precedence}, std::array{to});
    return to;
  };
  for (const SymbolId rule : grammar.nonterminals()) {
    SymbolId picker = kNone;
    std::map<uint32_t, SymbolId> levels;
    for (const ProductionId id : grammar.productions_of(rule)) {
      Production production = grammar.production(id);
      if (const uint32_t precedence = std::exchange(production.dynamic_precedence, 0); precedence != 0) {
        if (picker == kNone) picker = add_link(rule, production, 0);
        if (!levels.contains(precedence)) levels[precedence] = add_link(picker, production, precedence);
        production.lhs = levels[precedence];
      }
      builder.add_production(production, grammar.rhs(id));
    }
  }
  return std::move(builder).build();
}

bool picks_by_dynamic_precedence(const Grammar& separated, SymbolId symbol) {
  const IdRange<ProductionId> productions = separated.productions_of(symbol);
  return productions.size() > 0 && separated.production(productions.first).dynamic_precedence != 0;
}

}  // namespace earley::inline grammar
