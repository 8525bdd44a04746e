#include "tests/support/fixtures.h"

namespace earley::testing {

Grammar random_grammar(std::mt19937& random, GrammarShape shape) {
  const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
  GrammarBuilder builder;
  for (uint32_t index = 0; index < shape.terminals; ++index) {
    builder.add_symbol({.name = std::string(1, static_cast<char>('a' + index)), .kind = Symbol::Kind::Terminal});
  }
  const SymbolId first_rule = shape.terminals + 1;
  const uint32_t rules = 1 + below(shape.rules);
  for (uint32_t index = 0; index < rules; ++index) {
    builder.add_symbol({.name = std::string(1, static_cast<char>('A' + index))});
  }
  for (uint32_t index = 0; index < rules; ++index) {
    const uint32_t alternatives = 1 + below(shape.alternatives);
    for (uint32_t alternative = 0; alternative < alternatives; ++alternative) {
      std::vector<SymbolId> rhs(below(6) == 0 ? 0 : 1 + below(shape.length));
      for (SymbolId& symbol : rhs) symbol = below(2) == 0 ? 1 + below(shape.terminals) : first_rule + below(rules);
      builder.add_production({.lhs = first_rule + index, .alternative = alternative}, rhs);
    }
  }
  return std::move(builder).build();
}

std::string to_text(const Grammar& grammar) {
  std::string text;
  for (const SymbolId rule : grammar.nonterminals()) {
    text += grammar.symbol(rule).name;
    for (const ProductionId production : grammar.productions_of(rule)) {
      text += production == grammar.productions_of(rule).first ? " ->" : " |";
      for (const SymbolId symbol : grammar.rhs(production)) text += " " + grammar.symbol(symbol).name;
      if (grammar.rhs(production).empty()) text += " ε";
    }
    text += "\n";
  }
  return text;
}

std::vector<std::vector<SymbolId>> all_sequences(const Grammar& grammar, size_t longest) {
  std::vector<std::vector<SymbolId>> sequences(1);
  for (size_t next = 0; next < sequences.size() && sequences[next].size() < longest; ++next) {
    for (SymbolId terminal = 1; terminal < grammar.terminal_count(); ++terminal) {
      sequences.push_back(sequences[next]);
      sequences.back().push_back(terminal);
    }
  }
  return sequences;
}

}  // namespace earley::testing
