#include "engine/edit/hints.h"

#include <array>

namespace earley::editing {
namespace {

struct FactHint {
  Fact fact;
  std::string_view label;
  std::string_view explanation;
};

constexpr std::array<FactHint, 4> kFactHints{{
    {Fact::Nullable, "ε", "It can be empty."},
    {Fact::LeftRecursive, "↺", "It is left-recursive."},
    {Fact::RightRecursive, "↻", "It is right-recursive."},
    {Fact::Cyclic, "∞", "It derives itself."},
}};

/// By rule. A template has none, since its facts depend on its arguments.
std::vector<SymbolId> symbols_of_rules(const Language& language) {
  std::vector<SymbolId> symbols(language.syntax().rules.size(), kNone);
  for (const SymbolId id : language.grammar().nonterminals()) {
    const Symbol& symbol = language.grammar().symbol(id);
    if (!symbol.is_helper() && language.syntax().rules[symbol.rule].parameters.empty()) symbols[symbol.rule] = id;
  }
  return symbols;
}

}  // namespace

std::vector<Hint> hints(const NameIndex& index, Span range) {
  const Language& language = index.language();
  const std::vector<SymbolId> symbols = symbols_of_rules(language);
  std::vector<Hint> found;
  for (const Occurrence& occurrence : index.occurrences()) {
    if (occurrence.where.file != kMainFile || occurrence.where.span.end > range.end) break;
    if (occurrence.where.span.end < range.begin || occurrence.name >= symbols.size()) continue;
    // What could be read of a damaged rule says little about it.
    const Rule& rule = language.syntax().rules[occurrence.name];
    if (symbols[occurrence.name] == kNone || rule.damaged) continue;

    const bool is_definition = rule.where().file == kMainFile && rule.where().span.contains(occurrence.where.span);
    const bool is_use = occurrence.role == Occurrence::Role::Use;
    Hint hint{index.with_brackets(occurrence).end};
    for (const FactHint& kind : kFactHints) {
      const bool is_shown = is_definition || (is_use && kind.fact == Fact::Nullable);
      if (!is_shown || !language.facts().holds(kind.fact, symbols[occurrence.name])) continue;
      hint.label += kind.label;
      (hint.explanation += hint.explanation.empty() ? "" : " ") += kind.explanation;
    }
    if (!hint.label.empty()) found.push_back(std::move(hint));
  }
  return found;
}

}  // namespace earley::editing
