#pragma once

#include "engine/notations/yacc/source.h"
#include "engine/syntax/expression_parser.h"

namespace earley::yacc {

/// Reads the alternatives of a rule. An action in the middle of one becomes an empty rule, as it does in yacc.
class BodyParser final : public ExpressionParser {
 public:
  explicit BodyParser(Source& source) : ExpressionParser(source.cursor), source_(source) {}

  /// Reads from after the colon, and completes the rule's last definition. `head` is the text up to there.
  /// Returns false after an error.
  bool read(Rule& rule, Span head);

  /// The rules of the mid-rule actions so far.
  std::vector<Rule> action_rules;

 private:
  bool reach_piece() override;
  void read_piece(Alternative& alternative) override;
  bool read_suffix(Expression& /*item*/) override { return false; }

  bool sees_piece();
  bool skip_semicolons_before_bar();
  /// Files the text from `begin` to the cursor, if there is some.
  void note(Piece::Kind kind, uint32_t begin);
  void read_directive(Alternative& alternative);
  void read_symbol(std::vector<Expression>& symbols);
  void read_action(Alternative& alternative, uint32_t begin);
  void read_label(const Alternative& alternative);
  void make_action_a_rule(Alternative& alternative);
  void finish_alternative(const Rule& rule, Alternative& alternative, bool head_has_label);

  Source& source_;
  /// The last place where a piece was seen to start, so that no name is looked past twice.
  uint32_t known_piece_ = kNone;
  /// The action that the alternative ends in so far.
  std::optional<Location> last_action_;
  /// In this body: the actions, and the starts of the symbols whose names a `[label]` hides from them.
  std::vector<Span> actions_;
  std::vector<uint32_t> labelled_;
};

}  // namespace earley::yacc
