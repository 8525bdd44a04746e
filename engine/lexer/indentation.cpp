#include "engine/lexer/indentation.h"

#include "engine/syntax/walk.h"

namespace earley::inline lexer {

namespace {

/// Such as the colon of `block: COLON INDENT`.
bool is_a_sign(const Rule& token) {
  const Expression* spelling = sole_item(token);
  return spelling != nullptr && spelling->kind == Expression::Kind::Literal &&
         spelling->text.find('\n') == std::string::npos;
}

/// The named terminal that a rule puts before INDENT, or failing that, one with a usual name.
SymbolId newline_terminal(const Syntax& syntax, const Grammar& grammar, SymbolId indent) {
  for (ItemId item = 1; item < grammar.item_count(); ++item) {
    const SymbolId before = grammar.after_dot(item - 1);
    if (grammar.after_dot(item) == indent && grammar.is_terminal(before) && before != indent &&
        grammar.symbol(before).rule != kNone && !is_a_sign(syntax.rules[grammar.symbol(before).rule])) {
      return before;
    }
  }
  for (const SymbolId terminal : grammar.terminals()) {
    const std::string& name = grammar.symbol(terminal).name;
    if (name == "_NEWLINE" || name == "_NL" || name == "NEWLINE" || name == "NL") return terminal;
  }
  return kNone;
}

}  // namespace

IndentationTokens declared_indentation(const Syntax& syntax, const Grammar& grammar) {
  IndentationTokens tokens;
  for (const SymbolId terminal : grammar.terminals()) {
    const Symbol& symbol = grammar.symbol(terminal);
    if (symbol.rule == kNone || !syntax.rules[symbol.rule].alternatives.empty()) continue;
    if (symbol.name == "_INDENT" || symbol.name == "INDENT") tokens.indent = terminal;
    if (symbol.name == "_DEDENT" || symbol.name == "DEDENT") tokens.dedent = terminal;
  }
  if (tokens.indent == kNone || tokens.dedent == kNone) return {};
  tokens.newline = newline_terminal(syntax, grammar, tokens.indent);
  return tokens.exist() ? tokens : IndentationTokens{};
}

}  // namespace earley::inline lexer
