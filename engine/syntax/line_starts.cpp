#include "engine/syntax/line_starts.h"

namespace earley::inline syntax {

bool any_line_start(const SharedFile& file, const std::function<bool(Cursor&)>& visit) {
  static constexpr std::array<CommentMarks, 3> kCommonComments{{{"//", ""}, {"/*", "*/"}, {"#", ""}}};
  Syntax scratch{.files = {file}};
  Cursor cursor(scratch, kMainFile, kCommonComments);
  for (cursor.skip_space(); !cursor.at_end(); cursor.skip_space()) {
    if (visit(cursor)) return true;
    cursor.skip_rest_of_line();
  }
  return false;
}

bool sees_any_word(const Cursor& cursor, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return cursor.sees_word(word); });
}

std::string_view take_spaced_name(Cursor& cursor) {
  const std::string_view name = cursor.take_name();
  cursor.skip_space();
  return name;
}

}  // namespace earley::inline syntax
