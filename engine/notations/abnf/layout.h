#pragma once

#include <array>
#include <optional>

#include "engine/syntax/cursor.h"

namespace earley::abnf {

inline constexpr std::array<CommentMarks, 1> kComments{{{";", ""}}};

/// Of the rule name that `text` starts with, or 0.
size_t name_length(std::string_view text);

struct Head {
  Span name;
  /// `=` or `=/`.
  Span mark;
};

/// What stands between the pieces of rules. In text pasted from an RFC that includes its page breaks and headings,
/// which are filed as comments.
class Layout {
 public:
  explicit Layout(Cursor& cursor) : cursor_(cursor) {}

  void skip_gap();

  /// Passes a name and its mark. Otherwise it stays.
  std::optional<Head> take_head();

  /// Of the cursor, where only blanks stand before it on its line.
  std::optional<uint32_t> indent() const;

 private:
  bool skip_page_furniture();

  Cursor& cursor_;
};

}  // namespace earley::abnf
