#include "engine/ambiguity/part.h"

#include <algorithm>
#include <utility>

#include "engine/grammar/relations.h"

namespace earley {

bool derives_a_sentence(const Grammar& grammar, const std::vector<bool>& productive, ProductionId production) {
  return std::ranges::all_of(grammar.rhs(production), [&](SymbolId symbol) { return productive[symbol]; });
}

Grammar extract_part(const Grammar& grammar, const std::vector<bool>& productive, std::span<const SymbolId> roots,
                     View view) {
  std::vector<SymbolId> numbers(grammar.symbol_count(), kNone);
  std::vector<SymbolId> terminals;
  std::vector<SymbolId> nonterminals;
  std::vector<ProductionId> productions;
  const auto reach = [&](SymbolId symbol) {
    if (std::exchange(numbers[symbol], 0) == kNone)
      (grammar.is_terminal(symbol) ? terminals : nonterminals).push_back(symbol);
  };
  numbers[kEndOfInput] = kEndOfInput;
  std::ranges::for_each(roots, reach);
  for (size_t next = 0; next < nonterminals.size(); ++next) {
    for (const ProductionId id : grammar.productions_of(nonterminals[next])) {
      if (!derives_a_sentence(grammar, productive, id)) continue;
      productions.push_back(id);
      std::ranges::for_each(grammar.rhs(id), reach);
      if (grammar.production(id).precedence != kNone) reach(grammar.production(id).precedence);
    }
  }

  GrammarBuilder builder;
  for (const SymbolId id : terminals) numbers[id] = builder.add_symbol({.kind = Symbol::Kind::Terminal, .written = id});
  for (const SymbolId id : nonterminals) numbers[id] = builder.add_symbol({.written = id});
  std::vector<SymbolId> rhs;
  for (const ProductionId id : productions) {
    rhs.clear();
    for (const SymbolId symbol : grammar.rhs(id)) {
      if (symbol != kEndOfInput || view == View::AsWritten) rhs.push_back(numbers[symbol]);
    }
    if (view == View::Reversed) std::ranges::reverse(rhs);
    const Production& original = grammar.production(id);
    const SymbolId precedence = original.precedence == kNone ? kNone : numbers[original.precedence];
    builder.add_production({.lhs = numbers[original.lhs], .where = original.where, .precedence = precedence}, rhs);
  }
  Grammar part = std::move(builder).build();
  part.entries.clear();
  for (const SymbolId root : roots) part.entries.push_back(numbers[root]);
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
