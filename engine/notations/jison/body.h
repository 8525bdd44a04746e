#pragma once

#include "engine/notations/jison/source.h"
#include "engine/syntax/expression_parser.h"

namespace earley::jison {

/// Reads the alternatives of a rule. Each is its symbols, then perhaps a `%prec`, and then perhaps one action.
class BodyParser final : public ExpressionParser {
 public:
  explicit BodyParser(Source& source) : ExpressionParser(source.cursor), source_(source) {}

 private:
  bool reach_piece() override;
  void read_piece(Alternative& alternative) override;
  bool read_suffix(Expression& item) override;

  void read_action(const Alternative& alternative);
  void read_precedence(Alternative& alternative);
  void mention_symbols(const Alternative& alternative, Span action);

  Source& source_;
  uint32_t known_piece_ = kNone;
  /// Of the alternative in hand.
  std::optional<Location> action_;
  /// The starts of the symbols whose names a `[label]` hides from the action.
  std::vector<uint32_t> labelled_;
};

}  // namespace earley::jison
