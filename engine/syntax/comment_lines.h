// The main file's comments as lines of plain text, whatever their marks, and the rules that they belong to.
#pragma once

#include "engine/syntax/syntax.h"

namespace earley::inline syntax {

struct CommentLine {
  /// After the comment's marks or a block comment's margin of stars, with its indent and without trailing blanks.
  Span content;
  /// Where its indent ends.
  uint32_t text_begin = 0;
  /// It is on the line after the one before it, with no grammar between them.
  bool continues = false;
  /// As in Tag.
  RuleId touched = kNone;
  /// `touched`, or else the next rule below, or kNone.
  RuleId below = kNone;

  Span text() const { return {text_begin, content.end}; }
};

/// Only tags need them, so a run of comments with no `@` is left out.
std::vector<CommentLine> comment_lines(const Syntax& syntax);

}  // namespace earley::inline syntax
