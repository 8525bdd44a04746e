#include "engine/notations/lark/lexer/indenter.h"

#include <algorithm>

#include "engine/syntax/walk.h"

namespace earley::lark {
namespace {

constexpr size_t kColumnsPerTab = 8;

/// The one character that a terminal is spelled as, or zero.
char sole_character(const Symbol& terminal, const Syntax& syntax) {
  const Expression* spelling = terminal.expression;
  if (terminal.rule != kNone) spelling = sole_item(syntax.rules[terminal.rule]);
  return spelling != nullptr && spelling->kind == Expression::Kind::Literal && spelling->text.size() == 1
             ? spelling->text[0]
             : '\0';
}

/// The terminal that a rule puts before _INDENT, or failing that, one with a usual name.
SymbolId newline_terminal(const Grammar& grammar, SymbolId indent) {
  for (ItemId item = 1; item < grammar.item_count(); ++item) {
    const SymbolId before = grammar.after_dot(item - 1);
    if (grammar.after_dot(item) == indent && grammar.is_terminal(before) && before != indent &&
        grammar.symbol(before).rule != kNone) {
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

Indentation indentation_of(const Syntax& syntax, const Grammar& grammar) {
  IndentationTokens tokens;
  for (const SymbolId terminal : grammar.terminals()) {
    const Symbol& symbol = grammar.symbol(terminal);
    if (symbol.rule == kNone || !syntax.rules[symbol.rule].alternatives.empty()) continue;
    if (symbol.name == "_INDENT" || symbol.name == "INDENT") tokens.indent = terminal;
    if (symbol.name == "_DEDENT" || symbol.name == "DEDENT") tokens.dedent = terminal;
  }
  if (tokens.indent == kNone || tokens.dedent == kNone) return {};
  tokens.newline = newline_terminal(grammar, tokens.indent);
  if (tokens.newline == kNone) return {};

  Indentation indentation{tokens};
  for (const SymbolId terminal : grammar.terminals()) {
    const char c = sole_character(grammar.symbol(terminal), syntax);
    const bool opens = c == '(' || c == '[' || c == '{';
    const bool closes = c == ')' || c == ']' || c == '}';
    indentation.bracket_steps.push_back(static_cast<int8_t>(opens ? 1 : closes ? -1 : 0));
  }
  return indentation;
}

void Indenter::add_with_layout(Token token) {
  const IndentationTokens& types = indentation_.tokens;
  open_brackets_ += indentation_.bracket_steps[token.terminal];
  if (token.terminal == types.newline && open_brackets_ > 0) return;
  stream_.tokens.push_back(token);
  if (token.terminal != types.newline) return;

  const std::string_view lines = token.span.in(text_);
  const size_t last_line_end = lines.rfind('\n');
  if (last_line_end == std::string_view::npos) return;
  const std::string_view margin = lines.substr(last_line_end + 1);
  const size_t column = std::ranges::count(margin, ' ') + std::ranges::count(margin, '\t') * kColumnsPerTab;
  const Span here{token.span.end, token.span.end};
  if (column > columns_.back()) {
    columns_.push_back(column);
    stream_.tokens.push_back({types.indent, here});
  }
  for (; column < columns_.back(); columns_.pop_back()) stream_.tokens.push_back({types.dedent, here});
  if (column != columns_.back()) stream_.error = LexError{here, "No open block is indented as far as this line."};
}

void Indenter::finish() {
  for (; columns_.size() > 1; columns_.pop_back()) {
    stream_.tokens.push_back({indentation_.tokens.dedent, {stream_.end, stream_.end}});
  }
}

}  // namespace earley::lark
