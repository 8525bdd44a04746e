#include <doctest/doctest.h>
#include <fmt/format.h>

#include "engine/analysis/text_parser.h"
#include "engine/earley/ambiguous_spans.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

std::string times(std::string_view text, size_t count) {
  std::string result;
  for (size_t copy = 0; copy < count; ++copy) result += text;
  return result;
}

/// A0 → A1 A1, A1 → A2 A2, and so on down to `last`.
std::string doubling_rules(int levels, std::string_view last) {
  std::string text;
  for (int level = 0; level < levels; ++level) text += fmt::format("A{0} -> A{1} A{1}\n", level, level + 1);
  return text + fmt::format("A{} -> {}\n", levels, last);
}

TEST_CASE("right recursion takes linear work up to a million tokens, with its whole forest") {
  struct Case {
    const char* grammar;
    const char* last;
  };
  for (const Case& sample : {Case{"S -> a S | a", ""},
                             {"S -> a S N | a\nN -> ε", ""},
                             {"Z -> S a b\nS -> a S | a", "a b"},
                             {"Z -> S a b\nS -> a T N | a\nT -> S\nN -> ε | c", "a b"}}) {
    INFO(sample.grammar);
    const auto language = load(sample.grammar);
    TextParser parser(*language);
    const TextOptions options{.parse = {.fast_loop = ParseOptions::FastLoop::Never}};
    const Parse small = parser.parse(times("a ", 1000) + sample.last, options);
    const Parse large = parser.parse(times("a ", 1'000'000) + sample.last, options);
    REQUIRE(count_trees(large.forest).text == "1");
    CHECK(large.steps < small.steps * 1010);
    CHECK(bottom_up(large.forest).nodes.size() >= 1'000'000);
  }
}

TEST_CASE("Leo's links alone make right recursion linear") {
  const auto language = load("S -> a S N | a\nN -> ε");
  TextParser parser(*language);
  const TextOptions options{.parse = {.look_ahead = false}};
  const Parse large = parser.parse(times("a ", 100'000), options);
  CHECK(large.steps < parser.parse(times("a ", 1000), options).steps * 101);
  CHECK(Trees(large.forest).at(0).token_count() == 100'000);
}

TEST_CASE("a deterministic stretch takes under two forest nodes a token") {
  const auto language = load("E -> E + T | T\nT -> T * F | F\nF -> ( E ) | n");
  const Parse parse = TextParser(*language).parse(times("( n + n ) * ", 10'000) + "n");
  CHECK(count_trees(parse.forest).text == "1");
  CHECK(parse.forest.packings.size() < 2 * 60'000);
}

TEST_CASE("a long run of nullable symbols takes linear memory") {
  const auto language = load("S -> " + times("A ", 5000) + "\nA -> a | ε");
  const Parse parse = TextParser(*language).parse("a");
  CHECK(count_trees(parse.forest).text == "5000");
  CHECK(parse.forest.packings.size() < 5 * 5000);
}

TEST_CASE("trees and readings come in the order of the alternatives") {
  const auto language = load("E -> E + E | E * E | n");
  const Parse parse = TextParser(*language).parse("n + n * n");
  const std::vector<Tree> readings = smallest_ambiguous_spans(parse.forest, 1, 2).at(0).readings;
  CHECK(readings.at(0).nodes[0].production == 0);
  CHECK(Trees(parse.forest).at(0) == readings.at(0));
  CHECK(Trees(parse.forest).at(1) == readings.at(1));
}

TEST_CASE("counts are exact past 64 bits") {
  CHECK(parses(*load("E -> E + E | n"), times("n + ", 60) + "n") == "1583850964596120042686772779038896");
  CHECK(parses(*load("L -> L X | X\nX -> a | a"), times("a ", 64)) == "18446744073709551616");
  CHECK(parses(*load("S -> ( T )\nT -> L\nL -> L X | X\nX -> a | a"), "( " + times("a ", 65) + ")") ==
        "36893488147419103232");
  CHECK(parses(*load(doubling_rules(7, "ε | ε")), "") == "340282366920938463463374607431768211456");
}

TEST_CASE("a count with more digits than memory is unknown") {
  CHECK(parses(*load(doubling_rules(80, "ε | ε")), "") == "unknown");
}

TEST_CASE("a tree of 2^80 empty nodes is abridged") {
  const auto language = load(doubling_rules(80, "ε"));
  const Parse parse = TextParser(*language).parse("");
  CHECK(count_trees(parse.forest).text == "1");
  CHECK(Trees(parse.forest).at(0).abridged);
}

TEST_CASE("a parse stops at its step limit, and when it is cancelled") {
  const auto language = load("S -> S S S | S S | a");
  TextParser parser(*language);
  const Parse limited = parser.parse(times("a ", 20'000), {.parse = {.step_limit = 100'000}});
  CHECK(limited.outcome == Parse::Outcome::OverLimit);
  CHECK(limited.steps < 101'000);

  const std::stop_source source;
  source.request_stop();
  const std::vector<SymbolId> sentence(100, 1);
  const Grammar& grammar = language->grammar();
  CHECK(Parser(grammar).parse(TokenStream::of(sentence), grammar.start, {.stop = source.get_token()}).outcome ==
        Parse::Outcome::Cancelled);
}

TEST_CASE("the smallest ambiguous spans are found inside a longer text") {
  const auto language = load("L -> L , E | E\nE -> E + E | n");
  const std::string text = "n , n + n + n + n , n + n";
  const Parse parse = TextParser(*language).parse(text);
  std::vector<Span> spans;
  for (const AmbiguousSpan& found : smallest_ambiguous_spans(parse.forest, 10, 2)) spans.push_back(found.span);
  CHECK(spans == std::vector<Span>{{4, 13}, {8, 17}});
  CHECK(forks_at_root(parse.forest, 1, 2).empty());
  const TextOptions from_sum{.start = language->grammar().find_rule("E")};
  CHECK(forks_at_root(TextParser(*language).parse("n + n + n", from_sum).forest, 1, 2).at(0).size() == 2);
}

TEST_CASE("more terminals than look-ahead columns change nothing") {
  std::string text = "S -> S W | W\n";
  for (int word = 0; word < 1500; ++word) text += fmt::format("W -> w{0} v{0}\n", word);
  const auto language = load(text, "words.cfg");
  CHECK(parses(*language, times("w3 v3 w515 v515 ", 200)) == "1");
  const Parse parse = TextParser(*language).parse("w3 v515");
  REQUIRE(parse.rejection.expected.size() == 1);
  CHECK(language->grammar().symbol(parse.rejection.expected[0]).name == "v3");
}

}  // namespace
}  // namespace earley::testing
