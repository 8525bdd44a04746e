#pragma once

#include "engine/notations/bnf/layout.h"
#include "engine/syntax/expression_parser.h"

namespace earley::bnf {

/// The pieces of a bnf rule's body. What depends on which names have rules is left to `settle_symbols`.
class BodyParser final : public ExpressionParser {
 public:
  BodyParser(Cursor& cursor, const Dialect& dialect, Layout& layout)
      : ExpressionParser(cursor), dialect_(dialect), layout_(layout) {}

 private:
  using Kind = Expression::Kind;

  bool reach_piece() override { return layout_.reach_piece(depth() > 0); }
  void read_piece(Alternative& alternative) override;
  bool read_suffix(Expression& item) override;

  Expression take(Kind kind, size_t length);
  bool read_weight(Alternative& alternative);
  Expression read_textbook_word();
  std::optional<Expression> read_symbol();
  Expression read_literal();
  Expression read_regex(size_t length);
  Expression read_code_point(size_t length);
  bool read_class(std::vector<Expression>& items);
  void read_brackets(std::vector<Expression>& items);
  void read_punctuation(std::vector<Expression>& items);
  bool is_glued_operator(uint32_t item_end) const;
  size_t repeating_dots_length(uint32_t item_end) const;

  bool read_dots(Expression& item);
  bool read_count(Expression& item);
  bool read_range(Expression& item);
  bool read_difference(Expression& item);

  const Dialect& dialect_;
  Layout& layout_;
};

}  // namespace earley::bnf
