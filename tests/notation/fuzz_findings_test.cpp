// What the targets in tests/fuzz have found, cut down.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/support/fixtures.h"

using namespace earley;
using namespace earley::testing;

TEST_CASE("a textbook word with a stray byte is an error, and nothing else is made of it") {
  const auto language = load("S -> a b\xD5\xD5? c\n", "a.bnf");
  CHECK(summary(*language, language->diagnostics()) == std::vector<std::string>{"1:9 syntax"});
}

TEST_CASE("a long chain of Lark imports is followed to its end") {
  constexpr int kLinks = 200;
  std::map<std::string, std::string> files{{fmt::format("m{}.lark", kLinks), "x: INT\n%import common.INT"}};
  for (int link = 0; link < kLinks; ++link) {
    files[fmt::format("m{}.lark", link)] = fmt::format("x: y\n%import .m{}.x -> y", link + 1);
  }
  const auto language = load("start: x\n%import .m0.x", "main.lark", files);
  CHECK(language->diagnostics().empty());
  CHECK(parses(*language, "12") == "1");
}
