#pragma once

#include "engine/syntax/expression_parser.h"

namespace earley::lark {

/// Passes a backslash and the line end that it escapes, or nothing.
bool skip_escaped_line_end(Cursor& cursor);

/// Passes blanks, comments, and line ends that a backslash escapes.
inline void skip_inline_gap(Cursor& cursor) {
  do {
    cursor.skip_blanks();
  } while (cursor.peek() == '\\' && skip_escaped_line_end(cursor));
}

/// Syntax::details.
struct Details {
  /// Those inside brackets.
  std::vector<Location> misplaced_aliases;
};

/// The pieces of a Lark rule or terminal. A body ends with its line, unless the next line starts with `|`.
class BodyParser final : public ExpressionParser {
 public:
  using ExpressionParser::ExpressionParser;

 private:
  using Kind = Expression::Kind;

  bool reach_piece() override;
  void read_piece(Alternative& alternative) override;
  bool read_suffix(Expression& item) override;

  /// From a line end to the `|` that continues the rule. Otherwise it stays.
  bool reach_next_line();
  Expression read_brackets(char close);
  void read_alias(Alternative& alternative);
  /// Appends a name, a string, a range or a regex, if one starts here.
  bool read_value(std::vector<Expression>& items);
  void read_arguments(Expression& name);
  Expression read_string();
  Expression read_range(const Expression& first);
  Expression read_regex();
  Expression pattern(Kind kind, uint32_t begin, std::string_view content, std::string_view flags);
  bool read_count(Expression& item);

  /// The last place where a piece was seen to start.
  uint32_t known_piece_ = kNone;
  /// Where the innermost group starts.
  uint32_t group_begin_ = kNone;
  /// Where the present body was found to end.
  uint32_t body_end_ = kNone;
};

}  // namespace earley::lark
