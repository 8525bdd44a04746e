#include "engine/syntax/expression_parser.h"

#include <fmt/core.h>

#include <utility>

#include "engine/text/limits.h"

namespace earley::inline syntax {

void wrap_in_repeat(Expression& item, uint32_t least, uint32_t most, uint32_t end) {
  Expression repeat{.kind = Expression::Kind::Repeat, .where = item.where, .least = least, .most = most};
  repeat.where.span.end = end;
  repeat.children.push_back(std::move(item));
  item = std::move(repeat);
}

Span ExpressionParser::read_body(Rule& rule) {
  failed_ = false;
  depth_ = 0;
  deepest_ = 0;
  const uint32_t begin = cursor_.offset();
  read_alternative(rule.alternatives.emplace_back(), '\0');
  while (accept_bar()) {
    rule.alternatives.emplace_back().bar = cursor_.offset() - 1;
    read_alternative(rule.alternatives.back(), '\0');
  }
  rule.damaged |= failed_;
  return {begin, rule.alternatives.back().where.span.end};
}

Expression ExpressionParser::read_choice(char close) {
  Expression group = read_sequence(close);
  if (!accept_bar()) return group;
  std::vector<Expression> choices;
  choices.reserve(2);
  choices.push_back(std::move(group));
  do {
    choices.push_back(read_sequence(close));
  } while (accept_bar());
  group = {.kind = Expression::Kind::Choice, .children = std::move(choices)};
  return group;
}

Expression ExpressionParser::read_sequence(char close) {
  Alternative alternative;
  read_alternative(alternative, close);
  return {.where = alternative.where, .children = std::move(alternative.items)};
}

void ExpressionParser::read_alternative(Alternative& alternative, char close) {
  if (spare_items_.size() <= depth_) spare_items_.resize(depth_ + 1);
  alternative.items.swap(spare_items_[depth_]);
  read_pieces(alternative, close);
  std::vector<Expression>& gathered = spare_items_[depth_];
  alternative.items.swap(gathered);
  alternative.items = std::vector(std::move_iterator(gathered.begin()), std::move_iterator(gathered.end()));
  gathered.clear();
}

void ExpressionParser::read_pieces(Alternative& alternative, char close) {
  alternative.where = cursor_.since(cursor_.offset());
  while (!failed_ && reach_piece() && cursor_.peek() != bar_ && (close == '\0' || cursor_.peek() != close)) {
    const uint32_t begin = cursor_.offset();
    const size_t item_count = alternative.items.size();
    const size_t deepest_before = std::exchange(deepest_, depth_);
    read_piece(alternative);
    if (cursor_.offset() == begin)
      return fail(cursor_.next_word(), fmt::format("Unexpected {}.", cursor_.describe_next()));

    Span& span = alternative.where.span;
    span = {span.empty() ? begin : span.begin, cursor_.offset()};
    if (alternative.items.size() > item_count) read_suffixes(alternative);
    deepest_ = std::max(deepest_, deepest_before);
  }
}

void ExpressionParser::read_suffixes(Alternative& alternative) {
  while (!failed_ && reach_piece() && read_suffix(alternative.items.back())) {
    alternative.where.span.end = cursor_.offset();
    ++deepest_;
    within_nesting_limit();
  }
}

bool ExpressionParser::read_suffix(Expression& item) {
  const char mark = cursor_.peek();
  if (mark != '?' && mark != '*' && mark != '+') return false;
  cursor_.advance();
  wrap_in_repeat(item, mark == '+' ? 1 : 0, mark == '?' ? 1 : kUnbounded, cursor_.offset());
  return true;
}

Expression ExpressionParser::read_group(uint32_t begin, char close) {
  const bool has_entered = enter();
  Expression group = has_entered ? read_choice(close) : Expression();
  if (has_entered) leave();
  if (!failed_ && cursor_.peek() == close) {
    cursor_.advance();
  } else {
    fail({begin, begin + 1}, fmt::format("This `{}` has no closing `{}`.", cursor_.text()[begin], close));
  }
  group.where = cursor_.since(begin);
  return group;
}

std::optional<Expression> ExpressionParser::read_operand() {
  if (!enter()) return std::nullopt;
  Alternative operand;
  if (reach_piece() && cursor_.peek() != bar_) read_piece(operand);
  leave();
  if (operand.items.size() != 1) fail_expecting("a symbol");
  if (failed_) return std::nullopt;
  return std::move(operand.items[0]);
}

Expression ExpressionParser::leaf(Expression::Kind kind, uint32_t begin, std::string_view text) {
  const Location where = cursor_.since(begin);
  if (!check_encoding(begin)) return {.where = where};
  return {.kind = kind, .where = where, .text = std::string(text)};
}

std::optional<std::string_view> ExpressionParser::read_quoted(char close, Backslash backslash) {
  const auto content = cursor_.take_quoted(close, backslash);
  if (!content) {
    fail(cursor_.next_word(), fmt::format("This `{}` has no closing `{}` on its line.", cursor_.peek(), close));
  }
  return content;
}

void ExpressionParser::fail(Span span, std::string message) {
  if (!std::exchange(failed_, true)) cursor_.error(span, std::move(message));
}

void ExpressionParser::fail_expecting(std::string_view what) {
  fail(cursor_.next_word(), fmt::format("Expected {}, found {}.", what, cursor_.describe_next()));
}

bool ExpressionParser::enter() {
  deepest_ = std::max(deepest_, depth_ + 1);
  if (!within_nesting_limit()) return false;
  ++depth_;
  return true;
}

bool ExpressionParser::within_nesting_limit() {
  if (deepest_ <= kMaxNesting) return true;
  if (!std::exchange(failed_, true)) {
    cursor_.report(cursor_.next_word(), Severity::Warning, "limit",
                   fmt::format("This rule nests deeper than the limit of {} levels.", kMaxNesting));
  }
  return false;
}

}  // namespace earley::inline syntax
