#pragma once

#include "engine/notations/abnf/layout.h"
#include "engine/syntax/expression_parser.h"

namespace earley::abnf {

/// Expression::flags of a Name in angle brackets. It is prose, unless a rule has that name.
inline constexpr std::string_view kProseFlag = "<";

/// Reads the alternatives of a rule. A Literal that takes either case has the flag "i".
class BodyParser final : public ExpressionParser {
 public:
  BodyParser(Cursor& cursor, Layout& layout) : ExpressionParser(cursor), layout_(layout) {}

  /// A further line belongs to the rule if it is indented more than `indent`, or if the rule cannot end before it.
  Span read(Rule& rule, uint32_t indent);

 private:
  bool reach_piece() override;
  void read_piece(Alternative& alternative) override;
  bool read_suffix(Expression& /*item*/) override { return false; }

  std::optional<Expression> read_repetition();
  std::optional<Expression> read_element();
  std::optional<Expression> read_string(uint32_t begin, bool ignores_case);
  std::optional<Expression> read_value();
  std::optional<char32_t> read_number(int base);
  void refuse_empty(const Expression& group);
  void refuse_empty(Span alternative);

  Layout& layout_;
  uint32_t indent_ = 0;
  /// The end of the last piece.
  uint32_t last_end_ = 0;
  uint32_t known_piece_ = kNone;
  bool is_in_list_ = false;
};

}  // namespace earley::abnf
