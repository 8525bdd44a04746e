#include "engine/frontend/terminals.h"

namespace earley::inline frontend {

const Expression* pattern_of(const LoadedGrammar& loaded, SymbolId terminal) {
  const Symbol& symbol = loaded.grammar().symbol(terminal);
  const Expression* expression = symbol.expression;
  if (symbol.rule != kNone) {
    const std::vector<Alternative>& alternatives = loaded.syntax().rules[symbol.rule].alternatives;
    const bool is_single = alternatives.size() == 1 && alternatives.front().items.size() == 1;
    expression = is_single ? &alternatives.front().items.front() : nullptr;
  }
  if (expression == nullptr) return nullptr;
  using Kind = Expression::Kind;
  const Kind kind = expression->kind;
  return kind == Kind::Literal || kind == Kind::Regex || kind == Kind::CharacterSet ? expression : nullptr;
}

std::optional<std::string> fixed_text_of(const LoadedGrammar& loaded, SymbolId terminal) {
  const Expression* const pattern = pattern_of(loaded, terminal);
  if (pattern != nullptr && pattern->kind == Expression::Kind::Literal && pattern->flags.empty()) return pattern->text;
  const Symbol& symbol = loaded.grammar().symbol(terminal);
  const bool is_bare = symbol.rule == kNone && pattern == nullptr && symbol.expression != nullptr;
  return is_bare ? std::optional(symbol.expression->text) : std::nullopt;
}

}  // namespace earley::inline frontend
