#include "engine/generate/sentences.h"

#include <doctest/doctest.h>

#include <set>

#include "tests/support/fixtures.h"

using namespace earley;
using namespace earley::testing;

namespace {

constexpr std::string_view kStatements = R"lark(
start: statement+
statement: "if" expr "then" statement | NAME "=" expr ";"
expr: expr "+" atom | atom
atom: NUMBER | NAME | "(" expr ")" | "+" "+" NAME
unused: "?"
NAME: /[a-z]+/
NUMBER: /[0-9]+/
%ignore " "
)lark";

std::vector<std::string> texts_of(const Generated& generated) {
  std::vector<std::string> texts;
  for (const Sentence& sentence : generated.sentences) texts.push_back(sentence.text.value());
  return texts;
}

}  // namespace

TEST_CASE("random sentences parse, differ, and follow the seed") {
  const auto language = load(kStatements, "s.lark");
  const std::vector<std::string> texts = texts_of(random_sentences(*language, {.count = 50, .seed = 1}));
  CHECK(std::set(texts.begin(), texts.end()).size() == 50);
  for (const std::string& text : texts) CHECK(parses(*language, text) != "0");
  CHECK(texts == texts_of(random_sentences(*language, {.count = 50, .seed = 1})));
  CHECK(texts != texts_of(random_sentences(*language, {.count = 50, .seed = 2})));
}

TEST_CASE("a small language repeats at random, and ends shortest first") {
  const auto language = load("S -> a | b c | A\nA -> a\n");
  CHECK(random_sentences(*language, {.count = 7}).sentences.size() == 7);
  const Generated shortest = shortest_sentences(*language, {.count = 7});
  CHECK(texts_of(shortest) == std::vector<std::string>{"a", "b c"});
  CHECK(shortest.limit.empty());
}

TEST_CASE("sentences respect precedence, and have no error token") {
  const auto language = load("%token n\n%nonassoc '<'\n%%\ne: e '<' e | n | error;\n", "a.y");
  CHECK(shortest_sentences(*language, {.count = 9, .longest = 9}).sentences.size() == 2);
}

TEST_CASE("a few sentences cover every alternative") {
  const auto language = load(kStatements, "s.lark");
  const Generated generated = covering_sentences(*language, {});
  CHECK(generated.uncovered.empty());
  CHECK(generated.sentences.size() <= 4);
  std::set<SymbolId> terminals;
  for (const Sentence& sentence : generated.sentences)
    terminals.insert(sentence.terminals.begin(), sentence.terminals.end());
  CHECK(terminals.size() == 9);
}

TEST_CASE("an alternative that no text reaches is named") {
  const auto language = load("grammar G; s: A | B; A: 'x'; B: 'x';", "G.g4");
  CHECK(covering_sentences(*language, {}).uncovered == std::vector<ProductionId>{1});
}

TEST_CASE("one alternative gets its shortest sentence") {
  const auto language = load("S -> a T | b\nT -> c | d T\nU -> e\n");
  CHECK(sentence_covering(*language, 1, 1).value().text == "a d c");
  CHECK_FALSE(sentence_covering(*language, 2, 0));
}

TEST_CASE("a shortest sentence of 2^80 tokens is refused") {
  std::string rules;
  for (int level = 80; level > 0; --level) {
    const std::string below = " A" + std::to_string(level - 1);
    rules += "A" + std::to_string(level) + " ->" + below + below + "\n";
  }
  const auto language = load(rules + "A0 -> x\n");
  for (const auto generate : {random_sentences, shortest_sentences, covering_sentences}) {
    const Generated generated = generate(*language, {});
    CHECK(generated.sentences.empty());
    CHECK_FALSE(generated.limit.empty());
  }
}
