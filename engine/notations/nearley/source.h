#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "engine/syntax/cursor.h"

namespace earley::nearley {

inline constexpr std::array<CommentMarks, 1> kComments{{{"#", ""}}};

constexpr bool is_in_word(char c) { return (is_ascii(c) && is_name_part(c)) || c == '?' || c == '+'; }

inline bool is_word(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_in_word); }

/// Passes comments and all that JavaScript takes for white space.
void skip_gap(Cursor& cursor);

/// The start of a rule or a macro.
struct Head {
  Span name;
  std::vector<Span> parameters;
  Span arrow;
};

/// Otherwise it stays.
std::optional<Head> take_head(Cursor& cursor);

/// Passes `{% … %}`, files it as code, and returns what is inside. Where it is never closed, it stays.
std::optional<Location> take_code(Cursor& cursor);

}  // namespace earley::nearley
