#include "engine/notations/nearley/body.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/frontend/refusals.h"
#include "engine/lexer/javascript_pattern.h"
#include "engine/notations/nearley/javascript/tokens.h"
#include "engine/notations/nearley/source.h"

namespace earley::nearley {

namespace {

/// Stands for the comma between arguments, until they are split.
constexpr Expression::Kind kComma = Expression::Kind::Any;

/// The first escape that JSON does not have.
std::optional<Span> bad_escape_in(std::string_view text, Span content) {
  for (uint32_t at = content.begin; at < content.end; ++at) {
    if (text[at] != '\\') continue;
    std::string_view digits = text.substr(++at + 1);
    if (text[at] == 'u' ? !take_digits(digits, 16, 4, 4)
                        : std::string_view("\"\\/bfnrt").find(text[at]) == std::string_view::npos)
      return Span{at - 1, static_cast<uint32_t>(character_end(text, at))};
  }
  return std::nullopt;
}

}  // namespace

Span BodyParser::read(Rule& rule, bool is_before_lexer) {
  terminal_flags_ = is_before_lexer ? kBeforeLexer : "";
  arguments_depth_ = kNone;
  const size_t first = rule.alternatives.size();
  const Span body = read_body(rule);
  for (const Alternative& alternative : std::span(rule.alternatives).subspan(first))
    refuse_empty(alternative.items, alternative.where.span);
  return body;
}

bool BodyParser::reach_piece() {
  if (cursor_.offset() == known_piece_) return true;
  skip_gap(cursor_);
  const uint32_t begin = cursor_.offset();
  const bool ends = cursor_.at_end() || cursor_.peek() == '@' || take_head(cursor_);
  cursor_.seek(begin);
  if (!ends) known_piece_ = begin;
  return !ends;
}

void BodyParser::read_piece(Alternative& alternative) {
  const uint32_t begin = cursor_.offset();
  if (depth() == arguments_depth_ && cursor_.accept(",")) return alternative.items.push_back(leaf(kComma, begin, ""));
  const Expression* const last = alternative.items.empty() ? nullptr : &alternative.items.back();
  if (last != nullptr && last->kind == Expression::Kind::Predicate)
    return fail(cursor_.next_word(),
                "A postprocessor ends its alternative. Put a `|` or a new rule's `name ->` after it.");
  if (cursor_.sees("{%")) return read_postprocessor(alternative);
  const bool is_joined = last != nullptr && last->kind != kComma && last->where.span.end == begin;
  if (is_joined && cursor_.peek() == '*') return fail(cursor_.next_word(), "nearley writes this as `:*`.");
  std::optional<Expression> item = read_item();
  if (!item) return;
  if (is_joined) {
    const bool is_operator = item->text == "+" || item->text == "?";
    const std::string_view gap = is_operator ? ":" : " ";
    objections_.push_back(
        refusal(item->where,
                is_operator ? fmt::format("nearley writes this as `:{}`.", item->text)
                            : "nearley needs a blank between two items.",
                {{is_operator ? "Add the colon" : "Add the blank", {{cursor_.at({begin, begin}), std::string(gap)}}}}));
  }
  alternative.items.push_back(std::move(*item));
}

bool BodyParser::read_suffix(Expression& item) {
  if (cursor_.peek() != ':' || item.kind == kComma || item.kind == Expression::Kind::Predicate) return false;
  cursor_.advance();
  if (ExpressionParser::read_suffix(item)) return true;
  fail_expecting("`?`, `*` or `+` after the colon");
  return false;
}

std::optional<Expression> BodyParser::read_item() {
  const uint32_t begin = cursor_.offset();
  const char first = cursor_.peek();
  if (is_in_word(first) || ((first == '%' || first == '$') && is_in_word(cursor_.peek(1)))) return read_name(begin);
  if (first == '[' || first == '.') return read_class();
  if (first == '\'') fail(cursor_.next_word(), "nearley has no single quotes. Write \"text\" or `text`.");
  if (cursor_.accept("(")) {
    Expression group = read_group(begin, ')');
    if (group.kind != Expression::Kind::Choice) refuse_empty(group.children, {begin + 1, begin + 1});
    for (const Expression& choice :
         group.kind == Expression::Kind::Choice ? group.children : std::span<const Expression>())
      refuse_empty(choice.children, choice.where.span);
    return group;
  }
  const std::optional<std::string> text = first == '"' || first == '`' ? read_text() : std::nullopt;
  if (!text) return std::nullopt;
  const bool ignores_case = cursor_.peek() == 'i' && !is_in_word(cursor_.peek(1)) && cursor_.accept("i");
  Expression literal = leaf(Expression::Kind::Literal, begin, *text);
  if (ignores_case || character_end(*text, 0) < text->size()) literal.flags = ignores_case ? kAnyCase : terminal_flags_;
  if (text->empty() && !ignores_case)
    objections_.push_back(refusal(literal.where, "nearley refuses an empty text. Write `null`.",
                                  {{"Write `null`", {{literal.where, "null"}}}}));
  return literal;
}

std::optional<std::string> BodyParser::read_text() {
  const uint32_t begin = cursor_.offset();
  if (cursor_.peek() == '`') {
    const size_t close = cursor_.rest().find('`', 1);
    if (close == std::string_view::npos) {
      fail(cursor_.next_word(), "This back quote has no partner.");
      return std::nullopt;
    }
    cursor_.advance(close + 1);
  } else if (!read_quoted('"')) {
    return std::nullopt;
  }
  if (!check_encoding(begin)) return std::nullopt;
  const Span content{begin + 1, cursor_.offset() - 1};
  const std::string_view text = content.in(cursor_.text());
  if (cursor_.text()[begin] == '`') return std::string(text);
  if (const std::optional<Span> escape = bad_escape_in(cursor_.text(), content)) {
    objections_.push_back(
        refusal(cursor_.at(*escape), R"(nearley has only JSON's escapes: \" \\ \/ \b \f \n \r \t and \uXXXX.)"));
  } else if (std::ranges::any_of(text, [](char c) { return c >= '\0' && c < ' '; })) {
    objections_.push_back(
        refusal(cursor_.since(begin),
                R"(nearley refuses a tab or other control character in quotes. Write an escape, such as \t.)"));
  }
  return value_of_text(text);
}

Expression BodyParser::read_name(uint32_t begin) {
  cursor_.advance();
  cursor_.take_while(is_in_word);
  const std::string_view word = cursor_.since(begin).span.in(cursor_.text());
  Expression name = leaf(Expression::Kind::Name, begin, word);
  if (word[0] == '%') name.flags = terminal_flags_;
  if (is_in_word(word[0]) && cursor_.peek() == '[') {
    read_arguments(name);
  } else if (word == "null") {
    return {.where = name.where};
  }
  return name;
}

void BodyParser::read_arguments(Expression& call) {
  const uint32_t bracket = cursor_.offset();
  cursor_.advance();
  const size_t outer = std::exchange(arguments_depth_, depth() + 1);
  Expression all = read_group(bracket, ']');
  arguments_depth_ = outer;
  call.where.span.end = cursor_.offset();
  if (all.kind == Expression::Kind::Choice) {
    fail(all.where.span, "An argument cannot have a `|` of its own. Put its alternatives in round brackets.");
    all.children.clear();
  }
  call.children.push_back({.where = cursor_.at({bracket + 1, bracket + 1})});
  for (Expression& item : all.children) {
    const Span span = item.where.span;
    Expression& argument = call.children.back();
    if (item.kind == kComma) {
      call.children.push_back({.where = cursor_.at({span.end, span.end})});
    } else {
      argument.where.span = {argument.children.empty() ? span.begin : argument.where.span.begin, span.end};
      argument.children.push_back(std::move(item));
    }
  }
  for (const Expression& argument : call.children) refuse_empty(argument.children, argument.where.span);
}

std::optional<Expression> BodyParser::read_class() {
  const uint32_t begin = cursor_.offset();
  if (!cursor_.accept(".")) {
    // The first character is a member, even if it is a bracket.
    const bool opens_with_bracket = cursor_.peek(1) == ']';
    cursor_.advance(opens_with_bracket ? 1 : 0);
    if (!cursor_.take_quoted(']')) {
      cursor_.seek(begin);
      fail(cursor_.next_word(), "This `[` has no closing `]` on its line.");
    }
  }
  if (!check_encoding(begin)) return std::nullopt;
  const std::string_view source = cursor_.since(begin).span.in(cursor_.text());
  if (const std::string error = read_javascript_pattern(source).error; !error.empty()) {
    fail(cursor_.since(begin).span, fmt::format("JavaScript refuses this class: {}.", error));
    return std::nullopt;
  }
  return leaf(Expression::Kind::CharacterSet, begin, source);
}

void BodyParser::read_postprocessor(Alternative& alternative) {
  const uint32_t begin = cursor_.offset();
  has_unclosed_code = has_unclosed_code || !take_code(cursor_);
  if (has_unclosed_code) return fail({begin, begin + 2}, "This `{%` has no closing `%}`.");
  alternative.items.push_back(
      {.kind = Expression::Kind::Predicate, .where = cursor_.since(begin), .flags = std::string(kRejectingFlag)});
}

void BodyParser::refuse_empty(std::span<const Expression> items, Span where) {
  if (failed() || (!items.empty() && items[0].kind != Expression::Kind::Predicate)) return;
  const Span mark{where.begin - (where.empty() ? 1 : 0), where.end};
  objections_.push_back(
      refusal(cursor_.at(mark), "nearley refuses an alternative with nothing in it. Write `null`.",
              {{"Write `null`", {{cursor_.at({where.begin, where.begin}), where.empty() ? " null" : "null "}}}}));
}

}  // namespace earley::nearley
