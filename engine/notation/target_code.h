// Actions and other code in the generated parser's language, which we pass over and never read or run.
#pragma once

#include <array>

#include "engine/notation/cursor.h"

namespace earley {

inline constexpr std::array<CommentMarks, 2> kCStyleComments{{{"//", ""}, {"/*", "*/"}}};

class TargetCode {
 public:
  explicit TargetCode(Cursor& cursor) : cursor_(&cursor) {}

  /// Passes from `open` at the cursor to its `close`, minding nesting, quotes and comments, and files that in
  /// Syntax::code. Where it is never closed, it stays and returns false. It reports nothing.
  bool skip(std::string_view open, std::string_view close);

 private:
  Cursor* cursor_;
  /// Each costs a search to the end of the file. After many, code has to close on its line.
  uint32_t unclosed_count_ = 0;
};

/// The names that follow one of `sigils` in some code, outside its quotes and comments: `$name`, `$<type>name`,
/// `$[name]`.
std::vector<Span> sigil_names(std::string_view text, Span code, std::string_view sigils);

}  // namespace earley
