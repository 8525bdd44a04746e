#include "engine/text/source_file.h"

#include <doctest/doctest.h>

namespace earley::testing {
namespace {

TEST_CASE("lines end in any of the three ways") {
  const SourceFile file("lines.g", "a\r\nbb\rc\n\nd");
  REQUIRE(file.line_count() == 5);
  CHECK(file.line(1) == Span{3, 5});
  CHECK(file.line(3).empty());
  CHECK(file.line_end() == "\r\n");
  CHECK(file.offset_of({0, 99}, ColumnUnit::Byte) == 1);
  CHECK(file.offset_of({99, 0}, ColumnUnit::Byte) == 10);
}

TEST_CASE("columns count in each unit, on long lines too") {
  std::string text = "first\n";
  for (int copy = 0; copy < 400; ++copy) text += "aé😀";
  const SourceFile file("long.g", text);
  for (uint32_t copy = 0; copy <= 400; ++copy) {
    for (const auto& [unit, width] :
         {std::pair{ColumnUnit::Byte, 7U}, {ColumnUnit::Utf16, 4U}, {ColumnUnit::Character, 3U}}) {
      REQUIRE(file.position_of(6 + copy * 7, unit) == Position{1, copy * width});
      REQUIRE(file.offset_of({1, copy * width}, unit) == 6 + copy * 7);
    }
  }
  // Between the halves of a surrogate pair.
  CHECK(file.offset_of({1, 3}, ColumnUnit::Utf16) == 9);
}

TEST_CASE("a byte order mark is no character") {
  const SourceFile file("marked.g", std::string(kByteOrderMark) + "ab");
  CHECK(file.position_of(0, ColumnUnit::Character).column == 0);
  CHECK(file.position_of(4, ColumnUnit::Character).column == 1);
  CHECK(file.position_of(4, ColumnUnit::Utf16).column == 2);
}

}  // namespace
}  // namespace earley::testing
