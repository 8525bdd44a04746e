#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

#include "engine/base/ids.h"

namespace earley::inline text {

/// A half-open range of bytes.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool contains(Span inner) const { return begin <= inner.begin && inner.end <= end; }
  /// True at the end too, since a cursor just after a word is still on it.
  bool touches(uint32_t offset) const { return begin <= offset && offset <= end; }
  std::string_view in(std::string_view text) const { return text.substr(begin, size()); }
  auto operator<=>(const Span&) const = default;
};

/// An index into Syntax::files.
using FileId = Id<struct FileNumber>;
inline constexpr FileId kMainFile = 0;

struct Location {
  FileId file = kMainFile;
  Span span;

  auto operator<=>(const Location&) const = default;
};

}  // namespace earley::inline text
