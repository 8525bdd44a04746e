#include "engine/ambiguity/part.h"

#include <algorithm>

#include "engine/grammar/relations.h"

namespace earley {

Grammar extract_part(const Grammar& grammar, const std::vector<bool>& productive, std::span<const SymbolId> roots,
                     View view) {
  GrammarBuilder builder;
  for (SymbolId id = 1; id < grammar.terminal_count(); ++id) builder.add_symbol({.kind = Symbol::Kind::Terminal});
  std::vector<SymbolId> numbers(grammar.symbol_count(), kNone);
  std::vector<SymbolId> reached;
  const auto number_of = [&](SymbolId symbol) {
    if (grammar.is_terminal(symbol)) return symbol;
    if (numbers[symbol] == kNone) {
      numbers[symbol] = builder.add_symbol({.written = symbol});
      reached.push_back(symbol);
    }
    return numbers[symbol];
  };
  std::vector<SymbolId> entries;
  for (const SymbolId root : roots) entries.push_back(number_of(root));

  std::vector<SymbolId> rhs;
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const ProductionId id : grammar.productions_of(reached[next])) {
      if (!std::ranges::all_of(grammar.rhs(id), [&](SymbolId symbol) { return productive[symbol]; })) continue;
      rhs.clear();
      for (const SymbolId symbol : grammar.rhs(id)) {
        if (symbol != kEndOfInput || view == View::AsWritten) rhs.push_back(number_of(symbol));
      }
      if (view == View::Reversed) std::ranges::reverse(rhs);
      Production production = grammar.production(id);
      production.lhs = numbers[reached[next]];
      production.veto = kNone;
      builder.add_production(production, rhs);
    }
  }
  Grammar part = std::move(builder).build();
  part.entries = std::move(entries);
  return part;
}

Suspects cyclic_symbols(const Grammar& grammar) {
  return components_of(corner_graph(grammar, nullable_symbols(grammar), Corner::Alone)).on_cycle;
}

std::vector<bool> with_all_above(const Grammar& grammar, const std::vector<bool>& marked) {
  std::vector<SymbolId> roots;
  for (SymbolId id = 0; id < grammar.symbol_count(); ++id) {
    if (marked[id]) roots.push_back(id);
  }
  std::vector<Graph::Edge> upwards;
  for (const ProductionId id : grammar.productions()) {
    for (const SymbolId symbol : grammar.rhs(id)) upwards.emplace_back(symbol, grammar.production(id).lhs);
  }
  return reachable_from(Graph(grammar.symbol_count(), upwards), roots);
}

}  // namespace earley
