// For telling a file's notation before any reader has run.
#pragma once

#include "engine/syntax/cursor.h"

namespace earley::inline syntax {

/// Calls `visit` at the first word of each line, outside the comments that most notations have, until it returns true.
/// `visit` may move the cursor. Returns whether it stopped early.
bool any_line_start(const SharedFile& file, const std::function<bool(Cursor&)>& visit);

bool sees_any_word(const Cursor& cursor, std::initializer_list<std::string_view> words);

/// Takes a name, and the blanks and comments after it.
std::string_view take_spaced_name(Cursor& cursor);

}  // namespace earley::inline syntax
