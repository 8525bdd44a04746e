#pragma once

#include <optional>
#include <string_view>

#include "engine/syntax/cursor.h"

namespace earley::jison {

/// Finds where code ends, as Jison does. It knows JavaScript's regexes only by their looks.
class CodeSkipper {
 public:
  explicit CodeSkipper(Cursor& cursor) : cursor_(cursor) {}

  /// Passes `{ … }`, and returns all of it. Where it is never closed, it reports that and stays.
  std::optional<Location> take_braces();
  /// The same for `%{ … %}` and `{{ … }}`, of which it returns the inside.
  std::optional<Location> take_between(std::string_view open, std::string_view close);

  /// Nothing is closed from here on.
  uint32_t limit = kNone;

 private:
  size_t piece_end(std::string_view code, size_t offset);
  std::nullopt_t report_unclosed(std::string_view open, std::string_view close);

  Cursor& cursor_;
  /// Each costs a search to the end of the file. After a few, no more are searched.
  uint32_t unclosed_count_ = 0;
};

}  // namespace earley::jison
