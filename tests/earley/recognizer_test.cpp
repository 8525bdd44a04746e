#include <doctest/doctest.h>
#include <fmt/format.h>

#include <string>

#include "engine/analysis/text_parser.h"
#include "engine/earley/ambiguous_spans.h"
#include "engine/earley/count.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

using WantedOfParse = ParseOptions::Wanted;

std::string copies_of(std::string_view text, size_t count) {
  std::string result;
  for (size_t copy = 0; copy < count; ++copy) result += text;
  return result;
}

TEST_CASE("a list of lists is counted exactly in linear work, with no forest") {
  const auto language = load("F -> F B | ε\nB -> B s | s");
  const Parse parse = TextParser(*language).parse(copies_of("s ", 20'001), {.parse = {.wanted = WantedOfParse::Count}});
  CHECK(parse.accepted());
  CHECK(parse.forest.root == kNone);
  CHECK(parse.steps < 2 * 20'000);
  // 2^20000.
  const Count count = count_trees(parse.forest);
  CHECK(count.text.size() == 6021);
  CHECK(count.text.starts_with("3980276840"));
  CHECK(count.text.ends_with("09376"));
}

TEST_CASE("where the forest is too large, only the count is given up") {
  struct Case {
    const char* grammar;
    const char* piece;
    const char* last;
  };
  for (const Case& sample : {Case{"E -> E + E | n", "n + ", "n"},
                             {"S -> S S | a", "a ", ""},
                             {"L -> L E | ε\nE -> o | o L c", "o o c ", ""}}) {
    INFO(std::string(sample.grammar));
    const auto language = load(sample.grammar);
    const auto parse_copies = [&](size_t count) {
      return TextParser(*language).parse(copies_of(sample.piece, count) + sample.last,
                                         {.parse = {.step_limit = 400'000, .wanted = WantedOfParse::Count}});
    };
    const Parse parse = parse_copies(1500);
    REQUIRE(parse.accepted());
    CHECK(count_trees(parse.forest).is_unknown());
    CHECK(!smallest_ambiguous_spans(parse.forest, 1, 2).empty());
    CHECK(parse.forest.packings.size() < 40 * 1500);
    CHECK(count_trees(parse_copies(5).forest).text == parses(*language, copies_of(sample.piece, 5) + sample.last));
  }
}

TEST_CASE("a list of lists takes linear work with right recursion too") {
  const auto language = load("F -> B F | B\nB -> s B | s");
  const ParseOptions options{.wanted = WantedOfParse::SomeTrees, .passes = ParseOptions::Passes::Listing};
  const Parse small = TextParser(*language).parse(copies_of("s ", 500), {.parse = options});
  const Parse large = TextParser(*language).parse(copies_of("s ", 5000), {.parse = options});
  REQUIRE(large.accepted());
  CHECK(large.steps < 12 * small.steps);
}

TEST_CASE("a text whose forest is too large is still rejected at its first wrong token") {
  const auto language = load("E -> E + E | n");
  const std::string text = copies_of("n + ", 1500) + "+ n";
  const Parse parse =
      TextParser(*language).parse(text, {.parse = {.step_limit = 200'000, .wanted = WantedOfParse::Count}});
  CHECK(parse.outcome == Parse::Outcome::Rejected);
  CHECK(parse.rejection.span.begin == text.size() - 3);
  CHECK(parse.rejection.expected.size() == 1);
}

}  // namespace
}  // namespace earley::testing
