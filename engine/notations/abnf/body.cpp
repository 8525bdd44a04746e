#include "engine/notations/abnf/body.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/lexer/character_atoms.h"
#include "engine/text/characters.h"

namespace earley::abnf {

namespace {

using Kind = Expression::Kind;

constexpr char32_t kGreatestValue = 0x10FFFF;

/// HTTP's `1#x` is `x *( OWS "," OWS x )`, and `#x` makes that optional.
Expression list_of(const Expression& element, uint32_t least, uint32_t most, Location where) {
  const Location nowhere{where.file, {where.span.begin, where.span.begin}};
  const Expression blank{.kind = Kind::CharacterSet, .where = nowhere, .text = class_of({{'\t', '\t'}, {' ', ' '}})};
  const Expression blanks{.kind = Kind::Repeat, .where = nowhere, .most = kUnbounded, .children = {blank}};
  const Expression comma{.kind = Kind::Literal, .where = nowhere, .text = ","};
  const Expression further{.kind = Kind::Repeat,
                           .where = where,
                           .least = std::max(least, 1U) - 1,
                           .most = most == kUnbounded ? most : std::max(most, 1U) - 1,
                           .children = {{.where = where, .children = {blanks, comma, blanks, element}}}};
  return {.kind = Kind::Repeat,
          .where = where,
          .least = std::min(least, 1U),
          .most = std::min(most, 1U),
          .children = {{.where = where, .children = {element, further}}}};
}

}  // namespace

Span BodyParser::read(Rule& rule, uint32_t indent) {
  indent_ = indent;
  last_end_ = cursor_.offset();
  const size_t first = rule.alternatives.size();
  const Span body = read_body(rule);
  for (const Alternative& alternative : std::span(rule.alternatives).subspan(first))
    refuse_empty(alternative.where.span);
  rule.damaged |= failed();
  return body;
}

bool BodyParser::reach_piece() {
  if (cursor_.offset() == known_piece_) return true;
  const bool needs_more = cursor_.offset() != last_end_ || cursor_.text()[last_end_ - 1] == '=' || depth() > 0;
  layout_.skip_gap();
  const uint32_t begin = cursor_.offset();
  const std::optional<uint32_t> indent = layout_.indent();
  const bool is_next_rule = indent && layout_.take_head();
  cursor_.seek(begin);
  if (cursor_.at_end() || is_next_rule || (indent && *indent <= indent_ && !needs_more && cursor_.peek() != '/')) {
    last_end_ = begin;
    return false;
  }
  known_piece_ = begin;
  return true;
}

void BodyParser::read_piece(Alternative& alternative) {
  if (cursor_.peek() == '|') return fail(cursor_.next_word(), "ABNF has `/` between alternatives, not `|`.");
  if (std::optional<Expression> item = read_repetition()) alternative.items.push_back(std::move(*item));
  last_end_ = cursor_.offset();
}

std::optional<Expression> BodyParser::read_repetition() {
  const uint32_t begin = cursor_.offset();
  const std::optional<uint32_t> least = cursor_.take_number();
  const bool is_list = cursor_.accept("#");
  const bool is_range = is_list || cursor_.accept("*");
  if (!least && !is_range) return read_element();
  const uint32_t most = is_range ? cursor_.take_number().value_or(kUnbounded) : *least;
  const Span count = cursor_.since(begin).span;
  if (most < least.value_or(0)) fail(count, "The count before the `*` is greater than the one after it.");
  // A list has its element twice, so lists in lists would double at each level.
  if (is_list && is_in_list_) fail(count, "A `#` list cannot stand inside another. Give the inner one a rule.");
  if (failed() || !enter()) return std::nullopt;
  const bool was_in_list = std::exchange(is_in_list_, is_in_list_ || is_list);
  cursor_.take_while(is_blank);
  std::optional<Expression> element = read_element();
  is_in_list_ = was_in_list;
  leave();
  if (!element) {
    fail(count, "This count has nothing to repeat. In ABNF it comes first, as in `*DIGIT` or `1*( a / b )`.");
    return std::nullopt;
  }
  if (is_list) return list_of(*element, least.value_or(0), most, cursor_.since(begin));
  wrap_in_repeat(*element, least.value_or(0), most, cursor_.offset());
  element->where.span.begin = begin;
  return element;
}

std::optional<Expression> BodyParser::read_element() {
  const uint32_t begin = cursor_.offset();
  const char first = cursor_.peek();
  if (const size_t length = name_length(cursor_.rest())) {
    cursor_.advance(length);
    return leaf(Kind::Name, begin, cursor_.text().substr(begin, length));
  }
  if (cursor_.accept("(") || cursor_.accept("[")) {
    Expression group = read_group(begin, first == '(' ? ')' : ']');
    refuse_empty(group);
    if (first == '[') wrap_in_repeat(group, 0, 1, cursor_.offset());
    return group;
  }
  if (first == '<') {
    // Prose may go on over lines, but one that is never closed must not swallow the rules after it.
    const size_t end = cursor_.rest().find_first_of(">=\f", 1);
    if (!cursor_.take_quoted('>', Backslash::IsPlain)) {
      if (end == std::string_view::npos || cursor_.peek(end) != '>') {
        fail(cursor_.next_word(), "This `<` has no closing `>`.");
        return std::nullopt;
      }
      cursor_.advance(end + 1);
    }
    Expression prose = leaf(Kind::Name, begin, Span{begin + 1, cursor_.offset() - 1}.in(cursor_.text()));
    prose.flags = kProseFlag;
    return prose;
  }
  if (first != '%') return read_string(begin, true);
  const char letter = to_lower(cursor_.peek(1));
  if (letter != 's' && letter != 'i') return read_value();
  cursor_.advance(2);
  std::optional<Expression> string = read_string(begin, letter == 'i');
  if (!string) fail_expecting("a text in double quotes");
  return string;
}

std::optional<Expression> BodyParser::read_string(uint32_t begin, bool ignores_case) {
  constexpr std::string_view kOpening = "“";
  constexpr std::string_view kClosing = "”";
  std::optional<std::string_view> content;
  if (cursor_.peek() == '"' || cursor_.peek() == '\'') {
    // Some tools have single quotes for a text whose case counts.
    ignores_case &= cursor_.peek() == '"';
    content = read_quoted(cursor_.peek(), Backslash::IsPlain);
  } else if (cursor_.accept(kOpening) || cursor_.accept(kClosing)) {
    const uint32_t inside = cursor_.offset();
    while (!cursor_.at_line_end() && !cursor_.sees(kClosing)) cursor_.advance();
    content = cursor_.since(inside).span.in(cursor_.text());
    if (!cursor_.accept(kClosing)) fail({begin, inside}, "This quote is not closed on its line.");
  }
  if (!content) return std::nullopt;
  Expression string = leaf(Kind::Literal, begin, *content);
  if (ignores_case && std::ranges::any_of(*content, [](char c) { return is_lower(to_lower(c)); })) string.flags = "i";
  return string;
}

/// `%x41`, `%x41-5A` or `%x41.42`, also with `d` or `b`.
std::optional<Expression> BodyParser::read_value() {
  const uint32_t begin = cursor_.offset();
  cursor_.advance();
  const char letter = to_lower(cursor_.peek());
  const int base = letter == 'x' ? 16 : letter == 'd' ? 10 : letter == 'b' ? 2 : 0;
  if (base == 0) {
    fail_expecting("`x`, `d`, `b`, `s` or `i` after the `%`");
    return std::nullopt;
  }
  cursor_.advance();
  std::u32string values;
  do {
    values += read_number(base).value_or(0);
  } while (!failed() && cursor_.accept("."));
  const bool is_range = values.size() == 1 && cursor_.accept("-");
  const char32_t last = is_range ? read_number(base).value_or(0) : values[0];
  const Span span = cursor_.since(begin).span;
  if (last < values[0]) fail(span, "This range ends before it starts.");
  if (is_range || (values.size() == 1 && !is_scalar_value(last))) {
    if (values[0] > kGreatestValue) fail(span, "No character has a value above %x10FFFF.");
    if (failed()) return std::nullopt;
    return leaf(Kind::CharacterSet, begin, class_of({{values[0], std::min(last, kGreatestValue)}}));
  }
  if (!std::ranges::all_of(values, is_scalar_value)) fail(span, "One of these values is no character.");
  std::string text;
  for (const char32_t value : values) text += to_utf8(value);
  return failed() ? std::nullopt : std::optional(leaf(Kind::Literal, begin, text));
}

std::optional<char32_t> BodyParser::read_number(int base) {
  const uint32_t begin = cursor_.offset();
  std::string_view digits = cursor_.take_while(is_hex_digit);
  const std::optional<char32_t> value = take_digits(digits, base, 1, digits.size());
  if (value && digits.empty()) return value;
  cursor_.seek(begin);
  fail_expecting(base == 16 ? "a hexadecimal number" : base == 10 ? "a decimal number" : "a binary number");
  return std::nullopt;
}

void BodyParser::refuse_empty(const Expression& group) {
  if (group.children.empty()) refuse_empty(Span{group.where.span.begin + 1, group.where.span.begin + 1});
  if (group.kind != Kind::Choice) return;
  for (const Expression& choice : group.children) refuse_empty(choice.where.span);
}

void BodyParser::refuse_empty(Span alternative) {
  if (!alternative.empty()) return;
  fail({alternative.begin - 1, alternative.begin}, "Nothing follows this. For the empty text, write `\"\"`.");
}

}  // namespace earley::abnf
