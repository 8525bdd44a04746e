#include "engine/lexer/token_checks.h"

#include <fmt/core.h>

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

}  // namespace earley::inline lexer
