#include "engine/grammar/terminal_table.h"

#include "engine/syntax/refinement.h"
#include "engine/syntax/walk.h"

namespace earley::inline grammar {

TerminalTable::TerminalTable(const Syntax& syntax, GrammarBuilder& builder)
    : syntax_(&syntax), builder_(&builder), of_rule_(syntax.rules.size(), kNone) {
  for (RuleId id = 0; id < syntax.rules.size(); ++id) {
    const Rule& rule = syntax.rules[id];
    if (rule.kind != Rule::Kind::Token) continue;
    of_rule_[id] = add(rule.name, {.rule = id}, !rule.implicit);
    if (const Expression* spelling = sole_spelling(rule)) claim(*spelling, of_rule_[id]);
  }
  if (!syntax.refinement) return;
  for (const Refinement::Atom& atom : syntax.refinement->atoms) {
    of_atom_.push_back(atom.token != kNone ? of_rule_[atom.token]
                                           : add(atom.name, {.expression = &atom.spelling}, true));
  }
}

SymbolId TerminalTable::claim(const Expression& expression, SymbolId terminal) {
  const auto [id, is_new] = spelling_index_.add(std::hash<std::string_view>()(expression.text), [&](uint32_t known) {
    const Expression& other = *spellings_[known].expression;
    return other.kind == expression.kind && other.text == expression.text && other.flags == expression.flags;
  });
  if (is_new) spellings_.push_back({&expression, terminal});
  return spellings_[id].terminal;
}

SymbolId TerminalTable::of_spelling(const Expression& expression) {
  const SymbolId terminal = claim(expression, size());
  if (terminal == size()) add(syntax_->text_at(expression.where), {.expression = &expression}, true);
  return terminal;
}

SymbolId TerminalTable::placeholder() {
  if (placeholder_ == kNone) placeholder_ = add("…", {}, false);
  return placeholder_;
}

SymbolId TerminalTable::add(std::string_view name, Symbol symbol, bool is_text) {
  symbol.name = name;
  symbol.kind = Symbol::Kind::Terminal;
  is_text_.push_back(is_text);
  names_.push_back(name);
  return builder_->add_symbol(std::move(symbol));
}

std::vector<SymbolId> terminals_of_atoms(const Syntax& syntax) {
  GrammarBuilder unused;
  const TerminalTable table(syntax, unused);
  std::vector<SymbolId> terminals(syntax.refinement->atoms.size());
  for (uint32_t atom = 0; atom < terminals.size(); ++atom) terminals[atom] = table.of_atom(atom);
  return terminals;
}

}  // namespace earley::inline grammar
