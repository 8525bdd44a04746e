#include "engine/grammar/terminal_table.h"

namespace earley {

const Expression* sole_spelling(const Rule& token) {
  if (token.alternatives.size() != 1) return nullptr;
  const std::vector<Expression>& items = token.alternatives[0].items;
  if (items.size() != 1 && (items.size() != 2 || items[1].kind != Expression::Kind::Predicate)) return nullptr;
  const Expression& item = items[0];
  return item.kind == Expression::Kind::Literal || item.kind == Expression::Kind::Regex ? &item : nullptr;
}

TerminalTable::TerminalTable(const Syntax& syntax, GrammarBuilder& builder)
    : syntax_(&syntax), builder_(&builder), of_rule_(syntax.rules.size(), kNone) {
  for (RuleId id = 0; id < syntax.rules.size(); ++id) {
    const Rule& rule = syntax.rules[id];
    if (rule.kind != Rule::Kind::Token) continue;
    of_rule_[id] = add(rule.name, {.rule = id}, !rule.implicit);
    if (const Expression* spelling = sole_spelling(rule)) of_spelling_.try_emplace(Spelling(*spelling), of_rule_[id]);
  }
}

SymbolId TerminalTable::of_spelling(const Expression& expression) {
  const auto [entry, is_new] = of_spelling_.try_emplace(Spelling(expression), size());
  if (is_new) add(syntax_->text_at(expression.where), {.expression = &expression}, true);
  return entry->second;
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

}  // namespace earley
