// What the targets in tests/fuzz have found, cut down.
#include <doctest/doctest.h>

#include "tests/support/fixtures.h"

using namespace earley;
using namespace earley::testing;

TEST_CASE("a textbook word with a stray byte is an error, and nothing else is made of it") {
  const auto language = load("S -> a b\xD5\xD5? c\n", "a.bnf");
  CHECK(summary(*language, language->diagnostics()) == std::vector<std::string>{"1:9 syntax"});
}
