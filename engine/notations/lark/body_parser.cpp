#include "engine/notations/lark/body_parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace earley::lark {
namespace {

/// Lark reads `\n \f \t \r \x \u \U` and `\"` in strings and regexes alike, and leaves other backslashes as they are.
std::optional<std::string> read_escapes(std::string_view text) {
  std::string value;
  for (size_t plain = text.find('\\'); plain != std::string_view::npos; plain = text.find('\\')) {
    value += text.substr(0, plain);
    text.remove_prefix(plain + 1);
    if (text.starts_with('\\')) {
      // Before a quote, Lark takes the second backslash for the quote's escape.
      value += text.starts_with("\\\"") ? "\\" : "\\\\";
      text.remove_prefix(1);
    } else if (text.find_first_of("nftrxuU\"") != 0) {
      value += '\\';
    } else if (const auto character = text.starts_with("u{") ? std::nullopt : take_escape(text)) {
      if (*character > 0x10FFFF) return std::nullopt;
      // A surrogate can only be the end of a range, and stays an escape for the regex.
      value += is_scalar_value(*character) ? to_utf8(*character) : fmt::format("\\u{:04x}", uint32_t{*character});
    } else {
      return std::nullopt;
    }
  }
  return value += text;
}

void halve_double_backslashes(std::string& text) {
  size_t kept = 0;
  for (size_t index = 0; index < text.size(); ++index) {
    text[kept++] = text[index];
    if (text[index] == '\\' && text[index + 1] == '\\') ++index;
  }
  text.resize(kept);
}

/// Passes any blanks and `mark`, or nothing.
bool accept_after_blanks(Cursor& cursor, std::string_view mark) {
  size_t blanks = 0;
  while (is_blank(cursor.peek(blanks))) ++blanks;
  if (cursor.peek(blanks) != mark[0] || !cursor.rest().substr(blanks).starts_with(mark)) return false;
  cursor.advance(blanks + mark.size());
  return true;
}

bool is_regex_flag(char c) { return std::string_view("imslux").find(c) != std::string_view::npos; }

}  // namespace

bool skip_escaped_line_end(Cursor& cursor) {
  const uint32_t backslash = cursor.offset();
  cursor.advance();
  cursor.take_while(is_blank);
  if (cursor.accept("\r\n") || cursor.accept("\n") || cursor.accept("\r")) return true;
  cursor.seek(backslash);
  return false;
}

bool BodyParser::reach_piece() {
  if (cursor_.offset() == known_piece_) return true;
  if (cursor_.offset() == body_end_) return false;
  skip_inline_gap(cursor_);
  if (cursor_.at_line_end() && !reach_next_line()) return false;
  known_piece_ = cursor_.offset();
  return true;
}

bool BodyParser::reach_next_line() {
  const uint32_t line_end = cursor_.offset();
  cursor_.skip_space();
  if (cursor_.peek() == '|') return true;
  if (depth() > 0 && !cursor_.at_end() && is_blank(cursor_.text()[cursor_.offset() - 1])) {
    fail({group_begin_, group_begin_ + 1},
         "This bracket is still open where the rule ends. In Lark a rule goes on only in a line that starts with `|`, "
         "or after a `\\`.");
  }
  cursor_.seek(body_end_ = line_end);
  return false;
}

void BodyParser::read_piece(Alternative& alternative) {
  if (!alternative.label.empty() || read_value(alternative.items)) return;
  if (cursor_.peek() == '(') {
    alternative.items.push_back(read_brackets(')'));
  } else if (cursor_.peek() == '[') {
    alternative.items.push_back(read_brackets(']'));
    wrap_in_repeat(alternative.items.back(), 0, 1, cursor_.offset());
  } else if (cursor_.peek() == '\'') {
    fail(cursor_.next_word(), "Lark's strings take double quotes.");
  } else if (cursor_.accept("->")) {
    read_alias(alternative);
  }
}

Expression BodyParser::read_brackets(char close) {
  const uint32_t outer = std::exchange(group_begin_, cursor_.offset());
  cursor_.advance();
  Expression group = read_group(group_begin_, close);
  group_begin_ = outer;
  return group;
}

void BodyParser::read_alias(Alternative& alternative) {
  skip_inline_gap(cursor_);
  const uint32_t begin = cursor_.offset();
  const std::string_view name = cursor_.take_name();
  if (name.empty()) return fail_expecting("a name for the alternative");
  alternative.label = leaf(Kind::Name, begin, name).text;
  if (depth() > 0) std::any_cast<Details&>(cursor_.syntax().details).misplaced_aliases.push_back(cursor_.since(begin));
  if (std::ranges::any_of(name, is_upper)) fail(cursor_.since(begin).span, "An alias is written in lower case.");
}

bool BodyParser::read_value(std::vector<Expression>& items) {
  const uint32_t begin = cursor_.offset();
  if (is_name_start(cursor_.peek())) {
    items.push_back(leaf(Kind::Name, begin, cursor_.take_name()));
    if (accept_after_blanks(cursor_, "{")) read_arguments(items.back());
  } else if (cursor_.peek() == '"') {
    items.push_back(read_string());
    if (!failed() && accept_after_blanks(cursor_, "..")) items.back() = read_range(items.back());
  } else if (cursor_.peek() == '/') {
    items.push_back(read_regex());
  } else {
    return false;
  }
  return true;
}

void BodyParser::read_arguments(Expression& name) {
  if (enter()) {
    do {
      skip_inline_gap(cursor_);
      if (!read_value(name.children)) fail_expecting("a name, a string or a regex");
      skip_inline_gap(cursor_);
    } while (!failed() && cursor_.accept(","));
    leave();
    if (!failed() && !cursor_.accept("}")) fail_expecting("`,` or `}`");
    name.where.span.end = cursor_.offset();
  }
  if (failed()) name = {.where = name.where};
}

Expression BodyParser::read_string() {
  const uint32_t begin = cursor_.offset();
  const std::string_view content = read_quoted('"').value_or("");
  Expression string = pattern(Kind::Literal, begin, content, cursor_.accept("i") ? "i" : "");
  halve_double_backslashes(string.text);
  return string;
}

Expression BodyParser::read_range(const Expression& first) {
  cursor_.take_while(is_blank);
  if (cursor_.peek() != '"') fail_expecting("the range's last character in quotes");
  const Expression last = failed() ? Expression() : read_string();
  const Location where = cursor_.since(first.where.span.begin);
  const auto is_one_character = [](const Expression& end) {
    return end.flags.empty() && (character_end(end.text, 0) == end.text.size() || end.text.starts_with("\\ud"));
  };
  if (!is_one_character(first) || !is_one_character(last))
    fail(where.span, "A range goes from one character to another.");
  if (failed()) return {.where = where};
  // As in Lark, the class is made of the two ends as they are written.
  const auto written = [&](const Expression& end) {
    return Span{end.where.span.begin + 1, end.where.span.end - 1}.in(cursor_.text());
  };
  return {.kind = Kind::Regex, .where = where, .text = fmt::format("[{}-{}]", written(first), written(last))};
}

Expression BodyParser::read_regex() {
  const uint32_t begin = cursor_.offset();
  const std::string_view rest = cursor_.rest();
  size_t close = 1;
  while (close < rest.size() && rest[close] != '/') close += rest[close] == '\\' ? 2 : 1;
  const std::string_view content = rest.substr(1, close - 1);
  cursor_.advance(close + 1);
  const std::string_view flags = cursor_.take_while(is_regex_flag);
  const bool may_span_lines = flags.find('x') != std::string_view::npos;
  if (close >= rest.size() || (!may_span_lines && std::ranges::any_of(content, is_line_end))) {
    cursor_.seek(begin);
    fail(cursor_.next_word(), "This regex has no closing `/` on its line. One of several lines needs the `x` flag.");
  }
  // A pattern's length decides its rank, and must not depend on the file's line ends.
  std::string lines(failed() ? "" : content);
  std::erase(lines, '\r');
  return pattern(Kind::Regex, begin, lines, flags);
}

Expression BodyParser::pattern(Kind kind, uint32_t begin, std::string_view content, std::string_view flags) {
  Expression result = leaf(kind, begin, content);
  if (content.empty()) fail(result.where.span, "Lark allows no empty string. For nothing, write nothing.");
  if (content.find('\\') != std::string_view::npos) {
    std::optional<std::string> value = read_escapes(content);
    if (!value) fail(result.where.span, "`\\x`, `\\u` and `\\U` take 2, 4 and 8 hexadecimal digits.");
    result.text = std::move(value).value_or("");
  }
  if (failed()) {
    result = {.where = result.where};
  } else if (!flags.empty()) {
    result.flags = flags;
    std::ranges::sort(result.flags);
  }
  return result;
}

bool BodyParser::read_suffix(Expression& item) {
  const bool has_suffix = item.kind == Kind::Repeat && item.children[0].where != item.where;
  return !has_suffix && (cursor_.peek() == '~' ? read_count(item) : ExpressionParser::read_suffix(item));
}

/// `~3` or `~2..4`.
bool BodyParser::read_count(Expression& item) {
  const uint32_t begin = cursor_.offset();
  cursor_.advance();
  cursor_.take_while(is_blank);
  const auto least = cursor_.take_number();
  auto most = least;
  if (accept_after_blanks(cursor_, "..")) {
    cursor_.take_while(is_blank);
    most = cursor_.take_number();
  }
  if (!least || !most) {
    fail_expecting("a count");
    return false;
  }
  if (*most < *least) fail(cursor_.since(begin).span, "The greater count must come second.");
  wrap_in_repeat(item, *least, std::max(*least, *most), cursor_.offset());
  return true;
}

}  // namespace earley::lark
