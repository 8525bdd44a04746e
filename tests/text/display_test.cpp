#include "engine/text/display.h"

#include <doctest/doctest.h>

namespace earley::testing {
namespace {

TEST_CASE("printable text has no control character and no stray byte") {
  CHECK(printable("a\x1B[2J\n\x7F") == R"(a\x1B[2J\n\x7F)");
  CHECK(printable("a\u00A0b\u200B") == R"(a\u00A0b\u200B)");
  CHECK(printable("é\xC2\x9B\xE2\x80\xAE語") == R"(é\u009B\u202E語)");
  CHECK(printable("\xC3 \xC3\xA9\xA9 \xED\xA0\x80 \xF0\x9F") == R"(\xC3 é\xA9 \xED\xA0\x80 \xF0\x9F)");
}

TEST_CASE("an excerpt keeps both ends and cuts no character") {
  CHECK(excerpt("ééééée", 6) == "ééééée");
  CHECK(excerpt("a.b.c.d.é.é", 6) == "a.b ….é");
  CHECK(excerpt(std::string(10'000, '\x80'), 6).size() < 60);
}

TEST_CASE("an excerpt cuts no name") {
  CHECK(excerpt("interfaceMemberDeclaration", 12) == "interfaceMemberDeclaration");
  CHECK(excerpt("first secondName third fourthName last", 18) == "first … last");
  CHECK(excerpt(std::string(200, 'a'), 6) == "aaa…aa");
}

TEST_CASE("a long headline is broken where a reader would pause") {
  const std::string filler(60, 'x');
  CHECK(with_short_headline("Short. " + filler) == "Short. " + filler);
  CHECK(with_short_headline(filler + ". Then, " + filler) == filler + ".\nThen, " + filler);
  CHECK(with_short_headline(filler + ": `a. b` " + filler) == filler + ":\n`a. b` " + filler);
}

TEST_CASE("wide and combining characters take their own widths") { CHECK(display_width("a語e\u0301") == 4); }

TEST_CASE("long lists are cut") {
  const std::vector<std::string> items{"a", "b", "c", "d"};
  CHECK(listed(items, "or") == "a, b, c or d");
  CHECK(listed(items, "and", 3) == "a, b and 2 more");
}

}  // namespace
}  // namespace earley::testing
