#include "engine/grammar/random_sentences.h"

#include <doctest/doctest.h>

#include <set>

#include "tests/support/fixtures.h"

namespace earley::testing {

TEST_CASE("A random sentence is a sentence, and fits its length") {
  std::mt19937 grammars(2);
  std::mt19937_64 random(2);
  for (int round = 0; round < 500; ++round) {
    const Grammar grammar = random_grammar(grammars);
    RandomSentences sentences(grammar);
    const auto sentence = sentences.derive(grammar.start, 6, random);
    REQUIRE(sentence.has_value() == (sentences.shortest().length(grammar.start) <= 6));
    if (!sentence) continue;
    REQUIRE(sentence->size() <= 6);
    REQUIRE_MESSAGE(brute_force_count(grammar, grammar.start, *sentence) != "0", to_text(grammar));
  }
}

TEST_CASE("Random sentences reach every short sentence, and none with the error token") {
  const auto language = load("%%\ns : %empty | 'a' s | 'b' s | error ;\n", "test.y");
  const Grammar& grammar = language->grammar();
  RandomSentences sentences(grammar, implicit_terminals(language->syntax(), grammar));
  std::mt19937_64 random(3);
  std::set<std::vector<SymbolId>> seen;
  for (int round = 0; round < 1000; ++round) seen.insert(*sentences.derive(grammar.start, 3, random));
  CHECK(seen.size() == 1 + 2 + 4 + 8);
}

}  // namespace earley::testing
