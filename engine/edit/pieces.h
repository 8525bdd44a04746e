// A rule's body cut into the pieces that the formatter may put on other lines and columns, but never changes.
#pragma once

#include "engine/edit/written_file.h"

namespace earley::editing {

struct Piece {
  enum class Kind : uint8_t { Text, Comment, Code, Mark, Bar, Terminator, Open, InnerBar, Close };
  enum class Gap : uint8_t { None, Space, Padding };

  Span span;
  Kind kind = Kind::Text;
  /// The line ends before it.
  uint32_t breaks = 0;
  /// Before it, on its line.
  Gap gap = Gap::None;
  /// It comes after its alternative's last item: a label, an action, a weight.
  bool in_tail = false;
  /// For a bracket whose partner is on the same line: the opening one. Otherwise 0.
  char short_group = 0;

  bool is_separator() const { return kind == Kind::Mark || kind == Kind::Bar || kind == Kind::Terminator; }
};

/// From the mark to the comments after the terminator. Items are a space apart, a postfix operator touches its operand,
/// and a bar that ended a line has moved to the start of the next.
std::vector<Piece> pieces_of(const WrittenFile& file, const WrittenRule& rule);

}  // namespace earley::editing
