#include "engine/analysis/assumptions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/text/display.h"

namespace earley::inline analysis {

namespace {

std::string_view phrase_for(Caveat caveat) {
  switch (caveat) {
    case Caveat::Overlap: return "which tokens the lexer makes of a literal";
    case Caveat::Predicate: return "a predicate";
    case Caveat::Rejecting: return "code that can reject a match";
    case Caveat::Difference: return "a difference (A - B)";
    case Caveat::Prose: return "a part that is not spelled out";
    default: return "a part that could not be read";
  }
}

}  // namespace

ProductionId inexact_production(const Grammar& grammar, SymbolId start) {
  const std::vector<bool> reached = reachable_from(corner_graph(grammar, {}, Corner::Anywhere), {start});
  for (const ProductionId id : grammar.productions()) {
    if (reached[grammar.production(id).lhs] && grammar.production(id).caveat != Caveat::None) return id;
  }
  return kNone;
}

std::string assumptions_about(const Language& language, SymbolId start) {
  const Grammar& grammar = language.grammar();
  std::vector<std::string> parts;
  if (const ProductionId id = inexact_production(grammar, start); id != kNone) {
    const Production& production = grammar.production(id);
    parts.push_back(
        fmt::format("{} in {}", phrase_for(production.caveat), quoted_excerpt(grammar.symbol(production.lhs).name)));
  }
  if (const std::string caveat = language.lexer().caveat(); !caveat.empty()) parts.push_back(printable(caveat));
  return parts.empty() ? "" : fmt::format("The result leaves out {}.", fmt::join(parts, ", and "));
}

}  // namespace earley::inline analysis
