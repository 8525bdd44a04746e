// Where a bnf rule ends. Its closing mark is optional, so this is mostly told from how the lines are laid out.
#pragma once

#include "engine/notations/bnf/dialect.h"

namespace earley::bnf {

class Layout {
 public:
  Layout(Cursor& cursor, const Dialect& dialect) : cursor_(cursor), dialect_(dialect) {}

  enum class LoneSemicolon : uint8_t { IsComment, Closes };
  /// Passes line ends, blanks and comments, those that start a line with `;`, `--` or `%` included.
  void skip_lines(LoneSemicolon lone_semicolon = LoneSemicolon::IsComment);
  /// The head of a rule at the cursor, which is at the start of a line or after a closing mark.
  std::optional<Head> head();
  bool starts_statement() { return cursor_.at_end() || is_directive(cursor_.rest()) || head(); }

  /// The cursor is at the start of a rule or directive, whose body begins at `body_begin`.
  void begin_statement(uint32_t body_begin);
  /// As ExpressionParser::reach_piece.
  bool reach_piece(bool in_brackets);
  /// Whether the `;` or `.` at `offset` closes the rule.
  bool closes_rule(uint32_t offset);
  /// After a body: passes an arrow that starts a line with a further alternative, if the cursor is at one.
  bool accept_repeated_mark();
  /// After a body: passes its closing mark, if the cursor is at one.
  bool accept_closer();

 private:
  bool sees_repeated_mark() const;
  bool sees_dash_comment() const;
  bool skip_escaped_line_end();
  bool semicolon_starts_comment();
  bool is_alone_on_its_line();
  bool line_continues_rule(bool is_open);

  Cursor& cursor_;
  const Dialect& dialect_;
  uint32_t statement_indent_ = kNone;
  uint32_t body_begin_ = 0;
  bool body_starts_below_ = false;
  /// Where the present body was found to end.
  uint32_t body_end_ = kNone;
  /// `head` is asked twice at each rule: to end the rule before, and to start this one.
  uint32_t known_offset_ = kNone;
  std::optional<Head> known_head_;
};

}  // namespace earley::bnf
