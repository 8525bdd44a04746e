#include "engine/notations/bnf/body_parser.h"

#include <algorithm>

#include "engine/notations/bnf/symbols.h"
#include "engine/text/numbers.h"

namespace earley::bnf {
namespace {

bool is_one_of(char c, std::string_view marks) { return marks.find(c) != std::string_view::npos; }

bool is_one_character(const Expression& item) {
  return (item.kind == Expression::Kind::Literal || item.kind == Expression::Kind::Name) && !item.text.empty() &&
         character_end(item.text, 0) == item.text.size();
}

/// In a W3C file, tells `[eE]` from another dialect's `[ "," item ]`.
bool is_plainly_an_option(std::string_view content) {
  if (content.size() > 1 && content.starts_with(' ') && content.ends_with(' ')) return true;
  const size_t name = angled_name_length(content);
  if (name > 0 && is_name_start(content[1])) return true;
  const size_t close = quote_length(content) == 1 ? content.find(content[0], 2) : std::string_view::npos;
  return close != std::string_view::npos && (close + 1 == content.size() || content[close + 1] == ' ');
}

}  // namespace

void BodyParser::read_piece(Alternative& alternative) {
  std::vector<Expression>& items = alternative.items;
  if (cursor_.peek() == '[' && read_weight(alternative)) return;
  if (cursor_.peek() == '%' && cursor_.accept_word("%empty")) return;
  if (dialect_.style == Quoting::Textbook) return items.push_back(read_textbook_word());
  if (auto symbol = read_symbol()) return items.push_back(std::move(*symbol));
  if (read_class(items)) return;
  if (is_one_of(cursor_.peek(), "([{")) return read_brackets(items);
  read_punctuation(items);
}

Expression BodyParser::take(Kind kind, size_t length) {
  const uint32_t begin = cursor_.offset();
  const std::string_view text = cursor_.rest().substr(0, length);
  cursor_.advance(length);
  return leaf(kind, begin, text);
}

bool BodyParser::read_weight(Alternative& alternative) {
  const size_t length = weight_length(cursor_.rest());
  if (length == 0 || depth() > 0 || dialect_.is_w3c) return false;
  const uint32_t begin = cursor_.offset();
  const std::string_view number = cursor_.rest().substr(1, length - 2);
  const bool is_whole = std::ranges::all_of(number, is_digit);
  cursor_.advance(length);
  skip_inline_gap(cursor_);
  const bool is_last = cursor_.at_line_end() || is_one_of(cursor_.peek(), "|;.\\");
  // `[01]` is a class, and `a [ 1 ]` or `a [1] b` are terminals.
  const bool is_weight = is_last && !(is_whole && number.size() > 1 && number[0] == '0');
  cursor_.seek(is_weight ? begin + length : begin);
  if (is_weight) alternative.weight = number_in<double>(number).value_or(0);
  return is_weight;
}

Expression BodyParser::read_textbook_word() {
  const std::string_view rest = cursor_.rest();
  size_t length = 1;
  while (length < rest.size() && !is_space(rest[length]) && rest[length] != '|' &&
         wide_blank_length(rest.substr(length)) == 0 &&
         !(rest[length] == dialect_.closer && layout_.closes_rule(cursor_.offset() + length))) {
    ++length;
  }
  return take(Kind::Name, length);
}

std::optional<Expression> BodyParser::read_symbol() {
  const std::string_view rest = cursor_.rest();
  if (const size_t length = dialect_.has_spaced_names ? spaced_name_length(rest) : bare_name_length(rest)) {
    return take(Kind::Name, length);
  }
  if (const size_t length = angled_name_length(rest)) {
    const std::string_view name = without_angles(rest.substr(0, length));
    if (dialect_.style == Quoting::Angled && name == "=") return std::nullopt;
    const uint32_t begin = cursor_.offset();
    cursor_.advance(length);
    return leaf(Kind::Name, begin, name);
  }
  if (dialect_.style != Quoting::Quoted) return std::nullopt;
  if (const auto raw = raw_literal_at(rest)) {
    const uint32_t begin = cursor_.offset();
    cursor_.advance(raw->length);
    return leaf(Kind::Literal, begin, raw->content);
  }
  if (quote_length(rest) > 0) return read_literal();
  if (const size_t length = regex_length(rest)) return read_regex(length);
  if (const size_t length = code_point_length(rest)) return read_code_point(length);
  return std::nullopt;
}

Expression BodyParser::read_literal() {
  const uint32_t begin = cursor_.offset();
  const std::string_view rest = cursor_.rest();
  if (!is_ascii(rest[0])) {
    fail(cursor_.next_word(), "This quote is not closed on its line.");
    return {.where = cursor_.since(begin)};
  }
  // Plain BNF has no escapes, so it quotes a line end as it is.
  const size_t line_end = rest.substr(1).starts_with("\r\n") ? 2 : is_line_end(cursor_.peek(1)) ? 1 : 0;
  if (line_end > 0 && cursor_.peek(1 + line_end) == rest[0]) {
    cursor_.advance(line_end + 2);
    return leaf(Kind::Literal, begin, "\n");
  }
  const bool is_iso = dialect_.mark == "=" && dialect_.closer != '\0';
  const Backslash backslash = is_lone_backslash(rest, is_iso) ? Backslash::IsPlain : dialect_.backslash;
  const std::string_view content = read_quoted(rest[0], backslash).value_or("");
  Expression literal = leaf(Kind::Literal, begin, content);
  if (backslash == Backslash::Escapes && content.find('\\') != std::string_view::npos) {
    literal.text = unescape(literal.text);
  }
  return literal;
}

Expression BodyParser::read_regex(size_t length) {
  Expression regex = take(Kind::Regex, length);
  if (failed()) return regex;
  const size_t close = regex.text.rfind('/');
  regex.flags = regex.text.substr(close + 1);
  regex.text = regex.text.substr(1, close - 1);
  return regex;
}

Expression BodyParser::read_code_point(size_t length) {
  std::string_view digits = cursor_.rest().substr(2, length - 2);
  const char32_t character = *take_digits(digits, 16, 1, 8);
  Expression literal = take(Kind::Literal, length);
  if (!is_scalar_value(character)) fail(literal.where.span, "This is no Unicode character.");
  literal.text = to_utf8(character);
  return literal;
}

bool BodyParser::read_class(std::vector<Expression>& items) {
  const auto content = bracket_content(cursor_.rest());
  if (!content || content->empty() || dialect_.style != Quoting::Quoted) return false;
  if (dialect_.is_w3c ? is_plainly_an_option(*content) : !is_plainly_a_class(*content)) return false;
  Expression& set = items.emplace_back(take(Kind::CharacterSet, content->size() + 2));
  if (failed()) return true;
  // With escapes, a class is spelled as in a regex already.
  const bool has_escapes = dialect_.backslash == Backslash::Escapes && content->find('\\') != std::string_view::npos;
  if (!has_escapes) set.text = to_character_set(*content);
  return true;
}

void BodyParser::read_brackets(std::vector<Expression>& items) {
  const uint32_t begin = cursor_.offset();
  const char open = cursor_.peek();
  const char close = open == '(' ? ')' : open == '[' ? ']' : '}';
  const bool is_angled = dialect_.style == Quoting::Angled;
  if (is_angled) {
    cursor_.advance();
    skip_inline_gap(cursor_);
    const bool is_terminal = cursor_.peek() == '|' || cursor_.peek() == close;
    cursor_.seek(begin);
    if (is_terminal) return items.push_back(take(Kind::Literal, 1));
  }
  cursor_.advance();
  Expression group = read_group(begin, close);
  const uint32_t end = cursor_.offset();
  if (open == '(' && is_angled && !failed() && group.kind == Kind::Sequence && !is_glued_operator(end) &&
      repeating_dots_length(end) == 0) {
    // As a group, these brackets would do nothing.
    items.push_back({.kind = Kind::Literal, .where = cursor_.at({begin, begin + 1}), .text = "("});
    std::ranges::move(group.children, std::back_inserter(items));
    items.push_back({.kind = Kind::Literal, .where = cursor_.at({end - 1, end}), .text = ")"});
    return;
  }
  if (open == '[') wrap_in_repeat(group, 0, 1, end);
  if (open == '{' && !is_glued_operator(end) && repeating_dots_length(end) == 0) {
    // ISO's `{ x }-` excepts the empty sentence.
    const bool is_nonempty = cursor_.peek() == '-' && cursor_.rest().find_first_not_of(" \t", 1) ==
                                                          cursor_.rest().substr(0, 8).find_first_of(",;.|)");
    if (is_nonempty) cursor_.advance();
    wrap_in_repeat(group, is_nonempty ? 1 : 0, kUnbounded, cursor_.offset());
  }
  items.push_back(std::move(group));
}

void BodyParser::read_punctuation(std::vector<Expression>& items) {
  const std::string_view rest = cursor_.rest();
  const uint32_t begin = cursor_.offset();
  if (dialect_.style == Quoting::Angled) {
    size_t length = character_end(rest, 0);
    while (!is_one_of(rest[0], "()[]{},;") && is_one_of(cursor_.peek(length), "=>&+-*/:.!") &&
           !(cursor_.peek(length) == '.' && layout_.closes_rule(begin + length))) {
      ++length;
    }
    items.push_back(take(Kind::Literal, length));
  } else if (const size_t dots = ellipsis_length(rest); dots > 0 && items.empty()) {
    // As in `'0' | ... | '9'`. Where it stands for no range, it is a name with no rule.
    items.push_back(take(Kind::Name, dots));
  } else if (rest[0] == ',') {
    cursor_.advance();
  } else if (rest[0] == '.' && dialect_.is_w3c) {
    items.push_back(take(Kind::CharacterSet, 1));
    items.back().text = R"([\s\S])";
  } else if (rest[0] == '?' && cursor_.take_quoted('?', Backslash::IsPlain)) {
    // ISO's special sequence says in words what it matches, so it is a name with no rule.
    items.push_back(leaf(Kind::Name, begin, cursor_.since(begin).span.in(cursor_.text())));
  }
}

bool BodyParser::is_glued_operator(uint32_t item_end) const {
  const char after = cursor_.peek(1);
  return cursor_.offset() == item_end && is_one_of(cursor_.peek(), "?*+") &&
         (dialect_.style == Quoting::Quoted || !(is_name_part(after) || is_one_of(after, "<(=+*")));
}

bool BodyParser::read_suffix(Expression& item) {
  if (dialect_.style == Quoting::Textbook) return false;
  const uint32_t item_end = item.where.span.end;
  if (dialect_.style == Quoting::Angled) {
    return is_glued_operator(item_end) ? ExpressionParser::read_suffix(item) : read_dots(item);
  }
  switch (cursor_.peek()) {
    case '-': return read_difference(item);
    case '{': return cursor_.offset() == item_end && read_count(item);
    case '*':
      if (item.kind == Kind::Name && std::ranges::all_of(item.text, is_digit) && dialect_.mark == "=") {
        return read_count(item);
      }
      return ExpressionParser::read_suffix(item);
    default: return ExpressionParser::read_suffix(item) || read_dots(item) || read_range(item);
  }
}

/// Dots repeat what ends in a bracket, as in the SQL standard. Apart from it, they must end their alternative.
size_t BodyParser::repeating_dots_length(uint32_t item_end) const {
  const std::string_view text = cursor_.text();
  const auto after_blanks = [&](size_t offset) { return std::min(text.find_first_not_of(" \t", offset), text.size()); };
  const size_t begin = after_blanks(item_end);
  const size_t length = ellipsis_length(text.substr(begin));
  if (length < 3 || !is_one_of(text[item_end - 1], ">}])")) return 0;
  const size_t next = after_blanks(begin + length);
  const bool is_last = next == text.size() || is_one_of(text[next], "|]}\r\n");
  return begin == item_end || is_last ? begin + length - item_end : 0;
}

/// `<digit>...` is one or more.
bool BodyParser::read_dots(Expression& item) {
  const uint32_t item_end = item.where.span.end;
  const size_t length = item.kind == Kind::Literal || failed() ? 0 : repeating_dots_length(item_end);
  if (length == 0) return false;
  cursor_.seek(item_end + length);
  // `[ x ]...` is any number.
  const bool is_option = item.kind == Kind::Repeat && item.children[0].where == item.where;
  if (is_option) item = Expression(std::move(item.children[0]));
  wrap_in_repeat(item, is_option ? 0 : 1, kUnbounded, cursor_.offset());
  return true;
}

/// `x{2}`, `x{2,}` and `x{2,4}`, or ISO's `2 * x`.
bool BodyParser::read_count(Expression& item) {
  const uint32_t mark = cursor_.offset();
  if (cursor_.accept("*")) {
    std::string_view digits = item.text;
    const uint32_t count = std::min<uint32_t>(take_digits(digits, 10, 1, 10).value_or(kUnbounded), kUnbounded - 1);
    const uint32_t begin = item.where.span.begin;
    auto operand = read_operand();
    if (!operand) return false;
    item = std::move(*operand);
    wrap_in_repeat(item, count, count, cursor_.offset());
    item.where.span.begin = begin;
    return true;
  }
  cursor_.advance();
  const auto least = cursor_.take_number();
  const auto most = cursor_.accept(",") ? cursor_.take_number().value_or(kUnbounded) : least;
  if (!least || !cursor_.accept("}")) {
    cursor_.seek(mark);
    return false;
  }
  if (*most < *least) fail({mark, cursor_.offset()}, "The greater count must come second.");
  wrap_in_repeat(item, *least, std::max(*least, *most), cursor_.offset());
  return true;
}

/// `"a" .. "z"`.
bool BodyParser::read_range(Expression& item) {
  const char next = cursor_.peek();
  const size_t length = next == '.' || !is_ascii(next) ? ellipsis_length(cursor_.rest()) : 0;
  if (length == 0 || !is_one_character(item)) return false;
  cursor_.advance(length);
  const auto last = read_operand();
  if (!last) return false;
  const Location where = cursor_.since(item.where.span.begin);
  if (!is_one_character(*last) || last->text < item.text) {
    fail(where.span, "A range goes from one character up to another.");
    return false;
  }
  item = character_range(where, item.text, last->text);
  return true;
}

bool BodyParser::read_difference(Expression& item) {
  if (cursor_.sees("->") || cursor_.sees("-->")) return false;
  cursor_.advance();
  auto excluded = read_operand();
  if (!excluded) return false;
  // As a difference, `'0'-'9'` would take nothing away.
  const bool are_literals = item.kind == Kind::Literal && excluded->kind == Kind::Literal;
  if (are_literals && is_one_character(item) && is_one_character(*excluded) && item.text < excluded->text) {
    item = character_range(cursor_.since(item.where.span.begin), item.text, excluded->text);
    return true;
  }
  ExpressionParser::read_suffix(*excluded);
  Expression difference{.kind = Kind::Difference, .where = cursor_.since(item.where.span.begin)};
  difference.children.push_back(std::move(item));
  difference.children.push_back(std::move(*excluded));
  item = std::move(difference);
  return true;
}

}  // namespace earley::bnf
