#include "engine/ambiguity/part.h"

#include <algorithm>
#include <utility>

#include "engine/base/sequence_set.h"
#include "engine/grammar/relations.h"

namespace earley::inline ambiguity {
namespace {

/// The terminal of a production A → t, or kNone.
SymbolId lone_terminal(const Grammar& grammar, ProductionId production) {
  const auto rhs = grammar.rhs(production);
  const bool is_lone = rhs.size() == 1 && grammar.is_terminal(rhs[0]) && rhs[0] != kEndOfInput;
  return is_lone && grammar.production(production).precedence == kNone ? rhs[0] : kNone;
}

/// Terminals with no level that only ever stand alone, and in the same rules, are synonyms: to swap one for another in
/// a sentence keeps all its trees. So one can stand for a whole list of keywords or a word class.
void drop_synonyms(const Grammar& grammar, std::vector<ProductionId>& productions) {
  std::vector<bool> is_kept(grammar.symbol_count());
  std::vector<Graph::Edge> lone_uses;
  for (const ProductionId id : productions) {
    const SymbolId lone = lone_terminal(grammar, id);
    if (lone != kNone && (!grammar.declares_precedence() || grammar.ranks[lone].level == kNone)) {
      lone_uses.emplace_back(lone, grammar.production(id).lhs);
    } else {
      for (const SymbolId symbol : grammar.rhs(id)) is_kept[symbol] = true;
    }
  }
  const Graph rules_with(grammar.terminal_count(), lone_uses);
  SequenceSet classes;
  for (const auto& [terminal, rule] : lone_uses) {
    if (!is_kept[terminal] && rule == rules_with[terminal][0])
      is_kept[terminal] = classes.add(rules_with[terminal]).is_new;
  }
  std::erase_if(productions, [&](ProductionId id) {
    const SymbolId lone = lone_terminal(grammar, id);
    return lone != kNone && !is_kept[lone];
  });
}

}  // namespace

bool derives_a_sentence(const Grammar& grammar, const std::vector<bool>& productive, ProductionId production) {
  return std::ranges::all_of(grammar.rhs(production), [&](SymbolId symbol) { return productive[symbol]; });
}

Grammar extract_part(const Grammar& grammar, const std::vector<bool>& productive, std::span<const SymbolId> roots,
                     View view) {
  std::vector<SymbolId> numbers(grammar.symbol_count(), kNone);
  std::vector<SymbolId> nonterminals;
  std::vector<ProductionId> productions;
  const auto reach = [&](SymbolId symbol) {
    if (!grammar.is_terminal(symbol) && std::exchange(numbers[symbol], 0) == kNone) nonterminals.push_back(symbol);
  };
  std::ranges::for_each(roots, reach);
  for (size_t next = 0; next < nonterminals.size(); ++next) {
    for (const ProductionId id : grammar.productions_of(nonterminals[next])) {
      if (!derives_a_sentence(grammar, productive, id)) continue;
      productions.push_back(id);
      std::ranges::for_each(grammar.rhs(id), reach);
    }
  }
  drop_synonyms(grammar, productions);

  GrammarBuilder builder;
  numbers[kEndOfInput] = kEndOfInput;
  const auto add_terminal = [&](SymbolId id) {
    if (grammar.is_terminal(id) && numbers[id] == kNone) {
      numbers[id] = builder.add_symbol({.kind = Symbol::Kind::Terminal, .written = id});
    }
  };
  for (const ProductionId id : productions) {
    std::ranges::for_each(grammar.rhs(id), add_terminal);
    add_terminal(grammar.production(id).precedence);
  }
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

}  // namespace earley::inline ambiguity
