#include "engine/analysis/readings.h"

#include <doctest/doctest.h>

#include <set>

#include "engine/analysis/text_parser.h"
#include "engine/earley/ambiguous_spans.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

std::vector<Reading> first_readings(const Language& language, std::string_view text) {
  const Parse parse = TextParser(language).parse(text);
  const std::vector<AmbiguousSpan> places = smallest_ambiguous_spans(parse.forest, 1, 2);
  return contrast(language.syntax(), language.grammar(), places.at(0).readings, words_in(text));
}

/// In either order, since that is the parser's business.
void check_readings(std::string_view grammar, std::string_view text, const std::set<std::string>& expected) {
  const std::vector<Reading> readings = first_readings(*load(grammar), text);
  INFO(side_by_side(readings));
  CHECK(std::set{readings.at(0).text, readings.at(1).text} == expected);
}

TEST_CASE("brackets show where readings differ, and each names its alternative") {
  const auto language = load("%%\ne: e '+' e { add(); } | e /* times */ '*' e | '1' | '2' | '3';", "test.y");
  const std::vector<Reading> readings = first_readings(*language, "1 + 2 * 3");
  CHECK(side_by_side(readings) == "1 + (2 * 3) | (1 + 2) * 3");
  CHECK(describe_alternative(language->syntax(), language->grammar(), readings[0].production) == "e → e '+' e");
  CHECK(describe_alternative(language->syntax(), language->grammar(), readings[1].production) == "e → e '*' e");
  check_readings("S -> if S | if S else S | x", "if if x else x", {"if (if x else x)", "if (if x) else x"});
}

TEST_CASE("the brackets of a reading are not those of its sentence") {
  check_readings("E -> E + E | ( E ) | n", "(n)+n+n", {"[( n ) + n] + n", "( n ) + [n + n]"});
}

TEST_CASE("where brackets are not enough, readings name what differs") {
  check_readings("S -> A | B\nA -> x\nB -> x", "x", {"[A x]", "[B x]"});
  check_readings("S -> A A\nA -> x | ε", "x", {"x [A ε]", "[A ε] x"});
  check_readings("S -> x | x", "x", {"[S#1 x]", "[S#2 x]"});
  check_readings("S -> S | x", "x", {"[S x]", "[S [S x]]"});
  check_readings("S -> S N | ε\nN -> ε", "", {"[S ε]", "[S [S ε] [N ε]]"});
  check_readings("S -> C | C C\nC -> f | f x y | x y", "f x y", {"[C f x y]", "[C f] [C x y]"});
  check_readings("// @lexer dynamic\nstart: NAME | IF\nIF: \"if\"\nNAME: /[a-z]+/", "if", {"[NAME if]", "[IF if]"});
}

TEST_CASE("readings that cut the text differently name their tokens") {
  check_readings("// @lexer dynamic\nstart: AB | A B\nAB: \"ab\"\nA: \"a\"\nB: \"b\"", "ab",
                 {"[AB ab]", "[A a] [B b]"});
  check_readings("// @lexer dynamic\nstart: EQ\nEQ: / ?=/\n%ignore \" \"", " =", {"[EQ ␣=]", "[EQ =]"});
}

TEST_CASE("readings that differ only in a repetition or a group show it as it is spelled") {
  check_readings("start: X? X?\nX: \"x\"", "x", {"[X? x] [X? ε]", "[X? ε] [X? x]"});
  check_readings("start: (X+)*\nX: \"x\"", "xx", {"[X+ x x]", "[X+ x] [X+ x]"});
  check_readings("start: \"a\" (X | X)\nX: \"x\"", "ax", {"a [(X | X)#1 x]", "a [(X | X)#2 x]"});
}

TEST_CASE("readings of a long sentence stay short") {
  std::string operand;
  for (int count = 0; count < 2000; ++count) operand += " n";
  for (const Reading& reading :
       first_readings(*load("E -> E + E | L\nL -> L n | n"), operand + " +" + operand + " +" + operand)) {
    INFO(reading.text);
    CHECK(display_width(reading.text) <= 64);
    CHECK(reading.text.find('(') != std::string::npos);
  }
}

TEST_CASE("no two readings look the same, on random grammars") {
  std::mt19937 random(5);
  size_t compared = 0;
  for (int round = 0; round < 150; ++round) {
    const auto language = load(to_text(random_grammar(random)));
    const Grammar& grammar = language->grammar();
    const WordOf name_of = [&](const TreeNode& token) -> std::string_view { return grammar.symbol(token.symbol).name; };
    TextParser parser(*language);
    for (const std::vector<SymbolId>& sentence : all_sequences(grammar, 3)) {
      const Parse parse = parser.parse_tokens(sentence);
      for (const AmbiguousSpan& place : smallest_ambiguous_spans(parse.forest, 2, 3)) {
        std::set<std::string> texts;
        for (const Reading& reading : contrast(language->syntax(), grammar, place.readings, name_of)) {
          texts.insert(reading.text);
          CHECK(reading.production < grammar.production_count());
        }
        CHECK(texts.size() == place.readings.size());
        ++compared;
      }
    }
  }
  CHECK(compared > 100);
}

}  // namespace
}  // namespace earley::testing
