// The part of a rule's body that all notations share: `| ( ) ? * +`. A reader derives from it and supplies the rest.
//
// A group with one alternative is a Sequence. A group with more is a Choice whose children are all Sequences.
#pragma once

#include "engine/syntax/cursor.h"

namespace earley::inline syntax {

/// Replaces `item` by its repetition, which is written from the item's start to `end`.
void wrap_in_repeat(Expression& item, uint32_t least, uint32_t most, uint32_t end);

class ExpressionParser {
 public:
  explicit ExpressionParser(Cursor& cursor) : cursor_(cursor), bar_(cursor.syntax().notation->style.bar) {}
  ExpressionParser(const ExpressionParser&) = delete;
  ExpressionParser& operator=(const ExpressionParser&) = delete;
  virtual ~ExpressionParser() = default;

  /// Reads from just after the defining mark to where `reach_piece` stops, and appends to the rule's alternatives.
  /// Returns the Definition::body. After an error it marks the rule damaged, keeps what it read, and leaves the cursor
  /// at the error, for Cursor::skip_to_rule.
  Span read_body(Rule& rule);

  /// Whether the last body had an error.
  bool failed() const { return failed_; }

 protected:
  /// Passes blanks and comments. False where the body ends: at its closing mark, the next rule or the end of the file.
  /// It may be called twice at one place.
  virtual bool reach_piece() = 0;

  /// Reads the piece at the cursor, which is no bar, and stops right after it. It may append an item, or set the
  /// alternative's label, or only pass an action. Where it does not move, the piece is reported as unexpected.
  /// Inside a group only the alternative's items are kept.
  virtual void read_piece(Alternative& alternative) = 0;

  /// Applies one postfix operator at the cursor to `item`, if there is one. This one reads `?`, `*` and `+`.
  virtual bool read_suffix(Expression& item);

  /// Reads alternatives and `close`. The cursor is past the opening bracket, which began at `begin`.
  Expression read_group(uint32_t begin, char close);
  /// For other constructs that nest, such as `~x`: reads one piece, without its suffixes. Nothing after an error.
  std::optional<Expression> read_operand();

  /// An expression that is written from `begin` to the cursor. Fails where that text is not UTF-8.
  Expression leaf(Expression::Kind kind, uint32_t begin, std::string_view text);
  /// Cursor::take_quoted, which fails where the mark is not closed.
  std::optional<std::string_view> read_quoted(char close, Backslash backslash = Backslash::Escapes);

  /// Reports the body's first error, and ends the body.
  void fail(Span span, std::string message);
  /// Ends the body after an error that is reported already.
  void give_up() { failed_ = true; }
  /// Fails where the text from `begin` to the cursor is not UTF-8. Returns whether the body has no error so far.
  bool check_encoding(uint32_t begin) {
    return !(failed_ = failed_ || !cursor_.check_encoding(cursor_.since(begin).span));
  }
  /// "Expected `what`, found …" at the cursor.
  void fail_expecting(std::string_view what);

  /// The number of groups and operands that the cursor is in.
  size_t depth() const { return depth_; }
  /// Counts one more level until `leave`, for a reader's own recursion. Past kMaxNesting it fails and returns false.
  bool enter();
  void leave() { --depth_; }

  Cursor& cursor_;

 private:
  bool accept_bar() { return !failed_ && reach_piece() && cursor_.accept({&bar_, 1}); }
  Expression read_choice(char close);
  Expression read_sequence(char close);
  void read_alternative(Alternative& alternative, char close);
  void read_pieces(Alternative& alternative, char close);
  void read_suffixes(Alternative& alternative);
  bool within_nesting_limit();

  char bar_;
  /// By depth. Items are large, so they are gathered where there is room already, and then get just what they need.
  std::vector<std::vector<Expression>> spare_items_;
  bool failed_ = false;
  size_t depth_ = 0;
  /// The greatest depth inside the present item, its postfix operators included.
  size_t deepest_ = 0;
};

}  // namespace earley::inline syntax
