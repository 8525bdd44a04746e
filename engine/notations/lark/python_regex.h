#pragma once

#include <string>
#include <string_view>

namespace earley::lark {

/// What Python's `re` makes of a pattern, which is stricter than PCRE2.
struct PythonVerdict {
  /// In Python's own words, or empty.
  std::string error;
  /// A sentence, where the way out is not plain.
  std::string_view advice;
  bool can_be_empty = false;
  /// It starts with flags such as `(?i)`, so it cannot stand inside another.
  bool has_global_flags = false;
  /// It has `\1` or the like, which means another group once the pattern stands inside another.
  bool has_numbered_reference = false;
};

PythonVerdict judge_python_regex(std::string_view pattern);

}  // namespace earley::lark
