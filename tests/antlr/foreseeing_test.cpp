#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <optional>
#include <random>
#include <string>

#include "engine/analysis/text_parser.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

std::optional<std::string> tree_by(const Language& language, std::string_view text, const ParseOptions& options) {
  const Parse parse = TextParser(language).parse(text, {.parse = options});
  return language.tool().printed_tree({text, language.grammar().start, language.lexer_kind(), parse.forest});
}

std::string random_ways(std::mt19937& random, bool has_groups) {
  constexpr auto kSymbols = std::to_array({"'a'", "'a'", "'a'", "'b'", "'b'", "t", "u", "."});
  constexpr auto kSuffixes = std::to_array({"", "", "", "", "", "?", "*", "+", "??", "*?"});
  std::string text;
  for (uint32_t ways = 1 + random() % 3; ways > 0; --ways) {
    text += random() % 4 == 0 ? "" : kSymbols.at(random() % 5);
    for (uint32_t items = random() % 3; items > 0; --items) {
      text += has_groups && random() % 5 == 0 ? " (" + random_ways(random, false) + ")"
                                              : fmt::format(" {}", kSymbols.at(random() % kSymbols.size()));
      text += kSuffixes.at(random() % kSuffixes.size());
    }
    if (has_groups && random() % 12 == 0) text += " ('b' | EOF)";
    if (ways > 1) text += " | ";
  }
  return text;
}

TEST_CASE("ANTLR's tree is the same with a forest and without") {
  constexpr auto kOperators =
      std::to_array({"", "", "t 'a' t | ", "t 'b' t | 'a' t | ", "t 'b' | <assoc=right> t 'a' t | "});
  std::mt19937 random(1);
  int compared = 0;
  for (int round = 0; round < 250; ++round) {
    std::string grammar = "grammar T;\ns: (" + random_ways(random, true) + ") t EOF;\nt: ";
    grammar += kOperators.at(random() % kOperators.size());
    grammar += random_ways(random, true) + ";\nu: ";
    grammar += random_ways(random, true) + ";\n";
    const auto language = load(grammar, "T.g4");
    for (int sample = 0; sample < 6; ++sample) {
      std::string text;
      for (uint32_t length = 1 + random() % 6; length > 0; --length) text += "ab"[random() % 2];
      const std::optional<std::string> expected = tree_by(*language, text, {});
      if (!expected) continue;
      INFO(grammar, text);
      ++compared;
      REQUIRE(tree_by(*language, text,
                      {.wanted = ParseOptions::Wanted::Acceptance, .passes = ParseOptions::Passes::Listing}) ==
              expected);
    }
  }
  CHECK(compared > 100);
}

TEST_CASE("the first opening tags get the closing ones, however many there are") {
  const auto language = load("grammar T;\ns: e* EOF; e: 'o' (e* 'c')?;", "T.g4");
  std::string text;
  for (int copy = 0; copy < 2000; ++copy) text += "ooc";
  const std::string tree = tree_by(*language, text, {.wanted = ParseOptions::Wanted::Acceptance}).value_or("");
  CHECK(tree.starts_with("(s (e o (e o c) (e o (e o c) (e o"));
  CHECK(tree.ends_with("(e o) (e o) c) <EOF>)"));
}

}  // namespace
}  // namespace earley::testing
