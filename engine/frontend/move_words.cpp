#include "engine/frontend/move_words.h"

#include <fmt/core.h>

#include "engine/frontend/wording.h"
#include "engine/text/display.h"

namespace earley::inline frontend {

namespace {

constexpr size_t kLongestQuotedAlternative = 100;

std::string quoted_alternative(const Syntax& syntax, const Grammar& grammar, ProductionId production) {
  return quoted_excerpt(describe_alternative(syntax, grammar, production), kLongestQuotedAlternative);
}

/// Groups and repetitions have no names, so they are told by what the parser does with them.
std::string applying(const Syntax& syntax, const ParserTables& tables, ProductionId id) {
  const Grammar& grammar = tables.grammar();
  const Production& production = grammar.production(id);
  const Symbol& symbol = grammar.symbol(production.lhs);
  const std::string_view verb = tables.is_top_down() ? "use" : "finish";
  if (!symbol.is_helper()) return fmt::format("{} {}", verb, quoted_alternative(syntax, grammar, id));
  if (symbol.expression == nullptr) return "run an action in the middle of a rule";
  const std::string part = fmt::format("{} in {}", quoted_excerpt(spelling_at(syntax, symbol.expression->where)),
                                       quoted_excerpt(symbol.name));
  if (symbol.kind == Symbol::Kind::Group) {
    const std::string choice = spelling_at(syntax, production.where);
    return fmt::format("{} {} of {}", verb, quoted_excerpt(choice.empty() ? "ε" : choice), part);
  }
  if (symbol.kind == Symbol::Kind::Optional)
    return fmt::format("{} {}", production.length == 0 ? "leave out" : verb, part);
  if (production.length == 0) return fmt::format("{} {}", tables.is_top_down() ? "leave" : "begin", part);
  return fmt::format("{} a round of {}", tables.is_top_down() ? "begin" : "finish", part);
}

}  // namespace

std::string quoted_terminal(const Grammar& grammar, SymbolId terminal) {
  return terminal == kEndOfInput ? "the end of the text" : quoted_excerpt(grammar.symbol(terminal).name);
}

MoveWords describe_move(const Syntax& syntax, const ParserTables& tables, uint32_t row, SymbolId terminal, Move move) {
  const Grammar& grammar = tables.grammar();
  if (move.kind == Move::Kind::Apply) {
    return {applying(syntax, tables, move.production), grammar.production(move.production).where};
  }
  if (move.kind == Move::Kind::Accept)
    return {"accept the text", syntax.rules[grammar.symbol(tables.starts()[0]).rule].where()};
  const std::vector<ItemId> items = tables.items_behind(row, terminal, move);
  const ProductionId production = grammar.production_of(items.front());
  return {fmt::format("read {} for {}", quoted_terminal(grammar, terminal),
                      quoted_alternative(syntax, grammar, production)),
          alternative_location(syntax, grammar, production)};
}

}  // namespace earley::inline frontend
