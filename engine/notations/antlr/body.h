#pragma once

#include <set>

#include "engine/notations/antlr/source.h"
#include "engine/syntax/expression_parser.h"

namespace earley::antlr {

/// Lexer commands in one alternative, and in the actions before a rule's colon, which every alternative gets.
inline constexpr size_t kMaxLexerCommands = 100;
inline constexpr size_t kMaxRuleWideCommands = 4;

/// Reads the alternatives of one rule, of the parser or the lexer, in either version.
class BodyParser final : public ExpressionParser {
 public:
  /// `ignore_case` is the grammar's option, which the rule may override.
  BodyParser(Source& source, Rule& rule, RuleOutline& outline, bool ignore_case);

  /// Reads from after the colon, and returns the Definition::body.
  Span read();
  /// Takes in the action just passed, which stands before the body or in it.
  void note_action();

 private:
  using Kind = Expression::Kind;

  bool reach_piece() override;
  void read_piece(Alternative& alternative) override;
  bool read_suffix(Expression& item) override;

  void read_word(Alternative& alternative);
  std::optional<Expression> read_atom();
  Expression read_block(uint32_t begin);
  Expression read_tree(uint32_t begin);
  Expression read_literal();
  DecodedLiteral read_characters();
  Expression read_set();
  Expression character_set(uint32_t begin, const ClassBuilder& set);
  void read_action(Alternative& alternative);
  void read_block_prequel(uint32_t begin);
  void read_options_piece(const Alternative& alternative);
  void read_element_options(OptionList::Holder holder, uint32_t holder_begin);
  void read_alternative_label(Alternative& alternative);
  void read_arrow();
  void read_command();
  void make_lookahead(Expression& item);
  bool read_repetition(Expression& item);
  bool sees_arguments(const Expression& item);
  void give_to_alternatives();

  // These refuse what we read and ANTLR does not.
  void check_suffix(const Expression& item, Span suffix);
  void check_complement(const Expression& complement);
  void check_range_end(Span literal);
  void check_escapes(Span quoted, Objections objections);
  Objections rule_objections() { return {source_.version, outline_.objections}; }

  Source& source_;
  Rule& rule_;
  RuleOutline& outline_;
  bool in_lexer_;
  bool ignore_case_;
  /// The last place where a piece was seen to start, so that no name is looked past twice.
  uint32_t known_piece_ = kNone;
  /// Where the innermost group starts, and whether its first piece comes next.
  uint32_t group_begin_ = kNone;
  bool in_group_prequel_ = false;
  /// Where the last action or group prequel ends. Options may follow there.
  uint32_t options_place_ = kNone;
  /// Where the last `# Label` or list of commands ends. Nothing may follow there.
  uint32_t closing_end_ = kNone;
  /// The last suffix, and where its item starts.
  char last_suffix_ = '\0';
  uint32_t suffixed_item_ = kNone;
  /// Where the groups with `greedy=false` start.
  std::set<uint32_t> lazy_groups_;
  // These may stand inside groups, and go to the rule's own alternatives at the end.
  std::vector<LexerCommand> commands_;
  std::vector<uint32_t> right_associative_;
};

}  // namespace earley::antlr
