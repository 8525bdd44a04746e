#include "engine/workbench/chart.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "engine/generate/enumeration.h"
#include "tests/support/fixtures.h"

using namespace earley;
using namespace earley::testing;

namespace {

TextbookChart chart_of(const Language& language, std::string_view text, CompleterKind completer = CompleterKind::Leo) {
  const SymbolId start = language.grammar().start;
  return make_chart(language.grammar(), start, language.lexer().read(text, start, {}), completer);
}

std::vector<uint32_t> set_sizes(const TextbookChart& chart) {
  std::vector<uint32_t> sizes;
  for (uint32_t set = 0; set < chart.sets.set_count(); ++set) sizes.push_back(chart.sets.items_of(set).size());
  return sizes;
}

}  // namespace

TEST_CASE("the textbook's expression grammar has the textbook's sets") {
  const auto language = load("E -> E + T | T\nT -> T * F | F\nF -> ( E ) | n\n");
  for (const CompleterKind completer : {CompleterKind::Plain, CompleterKind::Leo}) {
    for (const char* text : {"n + n * n", "n+n*n"}) {
      const TextbookChart chart = chart_of(*language, text, completer);
      CHECK(chart.outcome == Parse::Outcome::Accepted);
      CHECK(set_sizes(chart) == std::vector<uint32_t>{7, 6, 5, 6, 3, 6});
    }
  }
}

TEST_CASE("Leo's completer makes right recursion linear") {
  const auto language = load("S -> a S | a\n");
  for (const uint32_t n : {1, 2, 16, 100}) {
    const std::string text(n, 'a');
    CHECK(chart_of(*language, text, CompleterKind::Plain).sets.item_count() == (n * n + 9 * n) / 2 + 3);
    CHECK(chart_of(*language, text).sets.item_count() == 5 * n + 3);
  }
  const TextbookChart chart = chart_of(*language, "a a a");
  CHECK(chart.sets.item(chart.sets.item_count() - 1).operation == ChartItem::Operation::Leo);
}

TEST_CASE("a rejection ends the chart at the set that failed") {
  const auto language = load("E -> E + n | n\n");
  const TextbookChart chart = chart_of(*language, "n + + n");
  CHECK(chart.outcome == Parse::Outcome::Rejected);
  CHECK(chart.sets.set_count() == 3);
  CHECK(chart.rejection.span == Span{4, 5});
  REQUIRE(chart.rejection.expected.size() == 1);
  CHECK(language->grammar().symbol(chart.rejection.expected[0]).name == "n");
}

TEST_CASE("EOF matches only at the end of a chart") {
  const auto language = load("grammar G; s: line+; line: 'a' (';' | EOF);", "G.g4");
  CHECK(chart_of(*language, "a;a").outcome == Parse::Outcome::Accepted);
  CHECK(chart_of(*language, "aa").outcome == Parse::Outcome::Rejected);
}

TEST_CASE("a chart that nobody could read is refused") {
  const auto language = load("S -> S S S | S S | a\n");
  CHECK(chart_of(*language, std::string(20'000, 'a')).outcome == Parse::Outcome::OverLimit);
}

TEST_CASE("the chart accepts what the parser accepts") {
  std::mt19937 random(1);
  size_t accepted = 0;
  for (int round = 0; round < 200; ++round) {
    const Grammar grammar = random_grammar(random);
    CAPTURE(to_text(grammar));
    Parser parser(grammar);
    for (const auto& sentence : all_sequences(grammar, 4)) {
      const Parse parse = parser.parse(TokenStream::of(sentence), grammar.start);
      accepted += parse.accepted() ? 1 : 0;
      for (const CompleterKind completer : {CompleterKind::Plain, CompleterKind::Leo}) {
        REQUIRE(make_chart(grammar, grammar.start, TokenStream::of(sentence), completer).outcome == parse.outcome);
      }
    }
  }
  CHECK(accepted > 300);
}

TEST_CASE("the shortest-first walk gives exactly the sentences that the parser accepts, in order") {
  constexpr size_t kLongest = 5;
  std::mt19937 random(2);
  for (int round = 0; round < 400; ++round) {
    const Grammar grammar = random_grammar(random);
    CAPTURE(to_text(grammar));
    Parser parser(grammar);
    std::vector<std::vector<SymbolId>> expected = all_sequences(grammar, kLongest);
    std::erase_if(expected, [&](const auto& sentence) {
      return !parser.parse(TokenStream::of(sentence), grammar.start).accepted();
    });
    std::ranges::sort(expected, {}, [](const auto& sentence) { return std::pair(sentence.size(), sentence); });

    ShortestFirst walk(grammar, grammar.start, {}, kLongest);
    StepBudget budget(UINT64_MAX);
    std::vector<std::vector<SymbolId>> found;
    while (auto sentence = walk.next(budget)) found.push_back(*sentence);
    REQUIRE(found == expected);
  }
}
