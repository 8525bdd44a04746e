#pragma once

#include "engine/notations/nearley/details.h"
#include "engine/syntax/expression_parser.h"

namespace earley::nearley {

/// Reads the alternatives of a rule or a macro. `%name` and `$name` are Names that keep their sigils. For now `null` is
/// an empty Sequence, and each postprocessor is a Predicate.
class BodyParser final : public ExpressionParser {
 public:
  BodyParser(Cursor& cursor, std::vector<Diagnostic>& objections) : ExpressionParser(cursor), objections_(objections) {}

  Span read(Rule& rule, bool is_before_lexer);

  /// After one, no later `{%` is closed either.
  bool has_unclosed_code = false;

 private:
  bool reach_piece() override;
  void read_piece(Alternative& alternative) override;
  bool read_suffix(Expression& item) override;

  std::optional<Expression> read_item();
  std::optional<std::string> read_text();
  Expression read_name(uint32_t begin);
  void read_arguments(Expression& call);
  std::optional<Expression> read_class();
  void read_postprocessor(Alternative& alternative);
  void refuse_empty(std::span<const Expression> items, Span where);

  std::vector<Diagnostic>& objections_;
  std::string_view terminal_flags_;
  /// The depth at which a comma parts the arguments of a macro, or kNone.
  size_t arguments_depth_ = kNone;
  uint32_t known_piece_ = kNone;
};

}  // namespace earley::nearley
