#pragma once

#include "engine/notation/expression_parser.h"

namespace earley::lark {

/// Passes blanks, comments, and line ends that a backslash escapes.
void skip_inline_gap(Cursor& cursor);

/// The pieces of a Lark rule or terminal. A body ends with its line, unless the next line starts with `|`.
class BodyParser final : public ExpressionParser {
 public:
  using ExpressionParser::ExpressionParser;

 private:
  using Kind = Expression::Kind;

  bool reach_piece() override;
  void read_piece(Alternative& alternative) override;
  bool read_suffix(Expression& item) override;

  void read_alias(Alternative& alternative);
  std::optional<Expression> read_value();
  Expression read_name();
  Expression read_string();
  Expression read_range(const Expression& first);
  Expression read_regex();
  Expression pattern(Kind kind, uint32_t begin, std::string_view content, std::string_view flags);
  bool read_count(Expression& item);

  /// Where the present body was found to end.
  uint32_t body_end_ = kNone;
};

}  // namespace earley::lark
