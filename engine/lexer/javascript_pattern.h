#pragma once

#include <string>
#include <string_view>

#include "engine/lexer/character_ranges.h"

namespace earley::inline lexer {

/// A regex of JavaScript's, respelled for `read_pattern`. The two differ in what `\w`, `\s`, `\b` and `.` mean, and
/// JavaScript takes many a stray brace or backslash for a plain character.
struct JavaScriptPattern {
  /// In Python's syntax, with its flags.
  std::string python;
  /// The same without anchors and look-arounds, so that it matches wherever it might.
  std::string unguarded;
  /// Why JavaScript refuses it, as a clause. Otherwise empty.
  std::string error;
  /// It has an anchor, `\b` or a look-around.
  bool has_guard = false;
  /// It has a look-around, which may see more than one character.
  bool looks_around = false;
  bool captures = false;
};

/// `source` is valid UTF-8. Of the flags, `i`, `m`, `s` and `u` count.
JavaScriptPattern read_javascript_pattern(std::string_view source, std::string_view flags = {});

/// The UTF-16 units that a regex of one class or one dot matches. Nothing for any other regex.
std::optional<CharacterRanges> units_matched_by(std::string_view source);

}  // namespace earley::inline lexer
