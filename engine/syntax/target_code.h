// Actions and other code in the generated parser's language, which we pass over and never read or run.
#pragma once

#include <array>

#include "engine/syntax/cursor.h"

namespace earley::inline syntax {

inline constexpr std::array<CommentMarks, 2> kCStyleComments{{{"//", ""}, {"/*", "*/"}}};

class TargetCode {
 public:
  explicit TargetCode(Cursor& cursor) : cursor_(&cursor) {}

  /// Passes from `open` at the cursor to its `close`, minding nesting, quotes and comments, and files that in
  /// Syntax::code. Where it is never closed, it stays and returns false. It reports nothing.
  bool skip(std::string_view open, std::string_view close);

  /// Whether the language has Go's `raw strings`.
  bool has_back_quotes = false;

 private:
  Cursor* cursor_;
  /// Each costs a search to the end of the file. After many, code has to close soon, and on its line.
  uint32_t unclosed_count_ = 0;
};

/// Where the quote, comment, escape or plain character at `offset` ends, perhaps past the end of `code`. A quote that
/// its line leaves open is plain.
size_t code_piece_end(std::string_view code, size_t offset);

/// The bytes before `offset` on its line. After an error, a name and a colon that are indented further than the last
/// rule are more likely a label in its code than the next rule.
uint32_t indent_at(const Cursor& cursor, uint32_t offset);

/// The names that follow one of `sigils` in some code, outside its quotes and comments: `$name`, `$<type>name`,
/// `$[name]`.
std::vector<Span> sigil_names(std::string_view text, Span code, std::string_view sigils);

}  // namespace earley::inline syntax
