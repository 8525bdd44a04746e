#include "engine/lexer/token_checks.h"

#include <fmt/core.h>

#include <map>
#include <tuple>
#include <unordered_set>

#include "engine/syntax/walk.h"

namespace earley::inline lexer {

Regex compile_pattern(const Pattern& pattern, Location where, std::vector<Diagnostic>& diagnostics) {
  Regex regex(pattern.error.empty() ? pattern.pcre : "(?!)");
  const std::string& error = pattern.error.empty() ? regex.error() : pattern.error;
  if (!error.empty()) {
    diagnostics.push_back({where, Severity::Error, "syntax", fmt::format("This pattern does not compile: {}.", error)});
  }
  return regex;
}

void report_undefined_in_tokens(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics) {
  std::unordered_set<std::string_view> known;
  for (const Rule& rule : syntax.rules) known.insert(rule.name);
  for (const SymbolId terminal : grammar.terminals()) {
    const Expression* spelling = grammar.symbol(terminal).expression;
    if (spelling != nullptr && spelling->kind == Expression::Kind::Name) known.insert(spelling->text);
  }
  const auto check = [&](const Expression& part) {
    if (part.kind != Expression::Kind::Name || !known.insert(part.text).second) return;
    diagnostics.push_back(
        {part.where, Severity::Warning, "undefined-symbol", fmt::format("`{}` is not defined.", part.text)});
  };
  for (const Rule& rule : syntax.rules) {
    if (rule.kind != Rule::Kind::Rule) walk_rule(rule, check);
  }
  walk_expressions(syntax.ignored, check);
}

std::vector<std::optional<Location>> first_uses_in_rules(const Syntax& syntax, const Grammar& grammar) {
  using Spelling = std::tuple<Expression::Kind, std::string_view, std::string_view>;
  const auto spelling_of = [](const Expression& part) { return Spelling(part.kind, part.text, part.flags); };
  std::map<Spelling, SymbolId> terminals;
  for (const SymbolId terminal : grammar.terminals()) {
    const Symbol& symbol = grammar.symbol(terminal);
    if (symbol.rule != kNone) terminals.emplace(Spelling(Expression::Kind::Name, symbol.name, ""), terminal);
    const Expression* spelled = symbol.rule == kNone ? symbol.expression : sole_spelling(syntax.rules[symbol.rule]);
    if (spelled != nullptr) terminals.emplace(spelling_of(*spelled), terminal);
  }
  std::vector<std::optional<Location>> uses(grammar.terminal_count());
  for (const Rule& rule : syntax.rules) {
    if (rule.kind != Rule::Kind::Rule) continue;
    Span left_out;
    walk_rule(rule, [&](const Expression& part) {
      if (part.kind == Expression::Kind::Not) left_out = part.where.span;
      const auto found = left_out.contains(part.where.span) ? terminals.end() : terminals.find(spelling_of(part));
      if (found != terminals.end() && !uses[found->second]) uses[found->second] = part.where;
    });
  }
  return uses;
}

std::unordered_set<std::string_view> parts_of_tokens(const Syntax& syntax) {
  std::unordered_set<std::string_view> parts;
  for (const Rule& rule : syntax.rules) {
    if (rule.kind == Rule::Kind::Rule) continue;
    walk_rule(rule, [&](const Expression& item) {
      if (item.kind == Expression::Kind::Name && item.text != rule.name) parts.insert(item.text);
    });
  }
  return parts;
}

}  // namespace earley::inline lexer
