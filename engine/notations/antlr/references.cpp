#include "engine/notations/antlr/references.h"

#include <unordered_set>

namespace earley::antlr {
namespace {

bool skip_rewrite_piece(Source& source, std::vector<Span>& names) {
  Cursor& cursor = source.cursor;
  const uint32_t begin = cursor.offset();
  const char first = cursor.peek();
  if (first == '[' && (names.empty() || !is_token_name(names.back().in(cursor.text())))) {
    source.refuse(kSyntaxErrorInThree, {begin, begin + 1}, "In a rewrite, only a token takes arguments");
  }
  if (first == '{' || first == '[') return source.skip_code(first);
  if (cursor.sees("<<") && source.code.skip("<<", ">>")) return true;
  if (first == '<' && (names.empty() || is_lower(cursor.text()[names.back().begin]))) {
    source.refuse(kSyntaxErrorInThree, {begin, begin + 1}, "In a rewrite, only a token takes options");
  }
  if (first == '<') return source.read_options(begin, OptionList::Holder::Element).has_value();
  if ((first == '\'' || first == '"') && cursor.take_quoted(first)) {
    if (first == '\'') names.push_back(cursor.since(begin).span);
  } else if (cursor.take_name().empty()) {
    const bool fits = std::string_view("()?*+,=").find(first) != std::string_view::npos || cursor.sees("^(") ||
                      (first == '$' && is_name_start(cursor.peek(1)));
    if (cursor.accept("->") || cursor.accept("...")) return true;
    if (!fits) source.refuse(kSyntaxErrorInThree, cursor.next_word(), "This cannot stand in a rewrite");
    cursor.advance();
  } else if (cursor.peek() != '=') {
    names.push_back(cursor.since(begin).span);
  }
  return true;
}

}  // namespace

bool skip_rewrite(Source& source, std::vector<Span>& names) {
  Cursor& cursor = source.cursor;
  bool wants_root = false;
  bool follows_root = false;
  for (size_t depth = 0;;) {
    const uint32_t end = cursor.offset();
    cursor.skip_space();
    const char next = cursor.peek();
    if (cursor.at_end() || next == ';' || (depth == 0 && (next == '|' || next == ')')) ||
        (cursor.at_line_start() && source.sees_rule_head())) {
      if (depth > 0) return source.expect(")");
      cursor.seek(end);
      return true;
    }
    const bool is_misplaced =
        (wants_root && next == '(') || (follows_root && (next == '?' || next == '*' || next == '+'));
    if (is_misplaced) source.refuse(kSyntaxErrorInThree, cursor.next_word(), "The root of a tree is a single symbol");
    follows_root = wants_root && next != '$';
    wants_root = (wants_root && next == '$') || (next == '(' && cursor.text()[cursor.offset() - 1] == '^');
    if (next == '(') ++depth;
    if (next == ')') --depth;
    if (!skip_rewrite_piece(source, names)) return false;
  }
}

void mention_references(Source& source, const Rule& rule, std::span<const Rewrite> rewrites, size_t first_code) {
  Syntax& syntax = source.syntax;
  if (rewrites.empty() && first_code == syntax.code.size()) return;
  const std::string_view text = source.cursor.text();
  std::unordered_set<std::string_view> symbols{rule.name};
  for_each_name(rule, [&](const Expression& name) { symbols.insert(name.text); });
  const auto mention = [&](Span name) {
    syntax.mentions.push_back({source.cursor.at(name), std::string(name.in(text))});
  };

  for (const Rewrite& rewrite : rewrites) {
    for (const Span name : rewrite.names) {
      const bool may_be_label = text[name.begin - 1] == '$';
      if (symbols.contains(name.in(text)) || (!may_be_label && is_token_name(name.in(text)))) mention(name);
    }
  }
  for (const Location& code : std::span(syntax.code).subspan(first_code)) {
    for (const Span name : sigil_names(text, code.span, "$")) {
      // `$rule::attribute` reaches into the scope of any rule.
      if (symbols.contains(name.in(text)) || text.substr(name.end, 2) == "::") mention(name);
    }
  }
}

}  // namespace earley::antlr
