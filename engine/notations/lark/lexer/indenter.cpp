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

}  // namespace

Indentation indentation_of(const Syntax& syntax, const Grammar& grammar, const LexerTags& tags) {
  const IndentationTokens tokens = tags.indentation.exist() ? tags.indentation : declared_indentation(syntax, grammar);
  if (!tokens.exist()) return {};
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
  if (column != columns_.back()) stream_.error = LexError{here, std::string(kMisalignedLine)};
}

void Indenter::finish() {
  for (; columns_.size() > 1; columns_.pop_back()) {
    stream_.tokens.push_back({indentation_.tokens.dedent, {stream_.end, stream_.end}});
  }
}

}  // namespace earley::lark
