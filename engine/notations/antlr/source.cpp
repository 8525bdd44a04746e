#include "engine/notations/antlr/source.h"

#include <fmt/core.h>

#include "engine/syntax/capitals.h"

namespace earley::antlr {

bool is_token_name(std::string_view name) { return has_capital(name.substr(0, character_end(name, 0))); }

void Source::add_caveat(std::string phrase) {
  if (syntax.lexer_caveat.empty()) syntax.lexer_caveat = std::move(phrase);
}

bool Source::accept_before(std::string_view word, char mark) {
  const uint32_t begin = cursor.offset();
  if (!cursor.accept_word(word)) return false;
  cursor.skip_space();
  if (cursor.peek() == mark) return true;
  cursor.seek(begin);
  return false;
}

bool Source::accept_rule_clause() {
  return accept_before("returns", '[') || accept_before("locals", '[') || accept_before("options", '{');
}

bool Source::accept_before_name(std::string_view word) {
  const uint32_t begin = cursor.offset();
  if (!cursor.accept_word(word)) return false;
  cursor.skip_space();
  const uint32_t next = cursor.offset();
  const bool found = is_name_start(cursor.peek()) && !accept_rule_clause();
  cursor.seek(found ? next : begin);
  return found;
}

bool Source::accept_next(std::string_view mark) {
  const uint32_t begin = cursor.offset();
  cursor.skip_space();
  if (cursor.accept(mark)) return true;
  cursor.seek(begin);
  return false;
}

bool Source::sees_rule_head() {
  const uint32_t begin = cursor.offset();
  const std::string_view first = cursor.take_name();
  if (first.empty()) return false;
  cursor.skip_space();
  bool found = false;
  if (first == "fragment" || (first == "mode" && version == Version::Four)) {
    found = !cursor.take_name().empty();
  } else {
    if (cursor.peek() == '[' && cursor.take_quoted(']')) cursor.skip_space();
    found = (cursor.peek() == ':' && !cursor.sees("::")) || cursor.peek() == '@' || accept_rule_clause();
  }
  cursor.seek(begin);
  return found;
}

void Source::error_expecting(std::string_view what) {
  if (!cursor.at_end() && !(cursor.at_line_start() && sees_rule_head())) {
    return cursor.error(cursor.next_word(), fmt::format("Expected {}, found {}.", what, cursor.describe_next()));
  }
  // The next rule is not at fault, so this points to the end of what was written before it.
  uint32_t end = cursor.offset();
  for (auto comment = syntax.comments.rbegin();; end = (comment++)->where.span.begin) {
    while (end > 0 && is_space(cursor.text()[end - 1])) --end;
    if (comment == syntax.comments.rend() || comment->where.file != cursor.file() || comment->where.span.end < end)
      break;
  }
  cursor.error({end, end}, fmt::format("Expected {}.", what));
}

bool Source::expect(std::string_view mark) {
  cursor.skip_space();
  if (cursor.accept(mark)) return true;
  error_expecting(fmt::format("`{}`", mark));
  return false;
}

std::optional<Span> Source::expect_name(std::string_view what) {
  cursor.skip_space();
  const uint32_t begin = cursor.offset();
  if (cursor.take_name().empty()) error_expecting(what);
  const Span name = cursor.since(begin).span;
  if (name.empty() || !cursor.check_encoding(name)) return std::nullopt;
  return name;
}

bool Source::skip_code(char open) {
  const char close = open == '{' ? '}' : ']';
  cursor.skip_space();
  if (cursor.peek() != open) return expect({&open, 1});
  if (code.skip({&open, 1}, {&close, 1})) return true;
  cursor.error(cursor.next_word(), fmt::format("This `{}` has no closing `{}`.", open, close));
  return false;
}

bool Source::skip_named_action() {
  cursor.advance();
  do {
    if (!expect_name("the name of an action")) return false;
    cursor.skip_space();
  } while (cursor.accept("::"));
  return skip_code('{');
}

std::optional<std::vector<Option>> Source::read_options() {
  const bool in_braces = cursor.peek() == '{';
  cursor.advance();
  std::vector<Option> options;
  for (cursor.skip_space(); !cursor.accept(in_braces ? "}" : ">"); cursor.skip_space()) {
    if (in_braces && cursor.at_line_start() && sees_rule_head()) {
      error_expecting("`}`");
      break;
    }
    Option option;
    if (!read_option_value(option)) return std::nullopt;
    cursor.skip_space();
    if (cursor.accept("=")) {
      option.name = option.value;
      if (!read_option_value(option)) return std::nullopt;
      cursor.skip_space();
    }
    options.push_back(option);
    if (!(in_braces ? expect(";") : cursor.accept(",") || cursor.accept(";") || cursor.peek() == '>' || expect(">")))
      return std::nullopt;
  }
  return options;
}

bool Source::read_option_value(Option& option) {
  cursor.skip_space();
  const uint32_t begin = cursor.offset();
  const char first = cursor.peek();
  if (first == '{' && !skip_code('{')) return false;
  if (first == '\'' || first == '"') {
    option.value = cursor.take_quoted(first).value_or("");
  } else if (first != '{') {
    option.value = cursor.take_while([](char c) { return is_name_part(c) || c == '.' || c == '*' || c == '-'; });
  }
  option.value_span = cursor.since(begin).span;
  if (option.value_span.empty()) error_expecting("an option");
  return !option.value_span.empty() && cursor.check_encoding(option.value_span);
}

}  // namespace earley::antlr
