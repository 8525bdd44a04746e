#include "engine/treebank/best_chart.h"

#include <doctest/doctest.h>

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "engine/analysis/ranking.h"
#include "engine/earley/parser.h"
#include "engine/grammar/weights.h"
#include "engine/treebank/weighted_parser.h"
#include "tests/support/fixtures.h"

using namespace earley;
using namespace earley::testing;

TEST_CASE("the chart's best tree is the forest's, and it knows when the trees are infinitely many") {
  std::mt19937 random(11);
  size_t accepted = 0;
  size_t endless = 0;
  for (int round = 0; round < 600; ++round) {
    const Grammar grammar = random_grammar(random, {.rules = 3, .alternatives = 4});
    std::vector<double> weights;
    while (weights.size() < grammar.production_count()) weights.push_back(-static_cast<double>(random() % 40) / 8);
    const RuleTrie trie(grammar, weights);
    if (!trie.is_whole()) continue;
    const RuleTrie cycle_trie(grammar, cycle_exits(grammar));
    Parser parser(grammar);
    for (const std::vector<SymbolId>& sentence : all_sequences(grammar, 4)) {
      CAPTURE(to_text(grammar));
      const auto length = static_cast<uint32_t>(sentence.size());
      const Parse parse = parser.parse(TokenStream::of(sentence), grammar.start);
      const BestChart chart(trie, sentence);
      const double score = chart.score(grammar.start, 0, length);
      REQUIRE(std::isfinite(score) == parse.accepted());
      if (!parse.accepted()) continue;
      ++accepted;
      CHECK(score == rank_trees(parse.forest, weights, 1).trees.at(0).log_probability);

      Forest forest;
      forest.grammar = &grammar;
      forest.tokens = TokenStream::of(sentence).tokens;
      forest.root = chart.add_tree(forest, grammar.start, 0, length);
      const RankedTree best = rank_trees(forest, weights, 1).trees.at(0);
      CHECK(best.log_probability == score);
      CHECK(best.tree.tokens() == forest.tokens);

      const bool is_endless = count_trees(parse.forest).is_infinite();
      endless += is_endless ? 1 : 0;
      CHECK((BestChart(cycle_trie, sentence).score(grammar.start, 0, length) > 0) == is_endless);
    }
  }
  CHECK(accepted > 200);
  CHECK(endless > 20);
}

TEST_CASE("a large forest is built only for what the best tree cannot tell") {
  std::string text;
  for (int word = 0; word < 70; ++word) text += "a ";
  const auto count_beside_best_tree = [&](const std::string& rules, Wanted wanted) -> std::string {
    const auto language = load(rules, "test.pcfg");
    TextParser parser(*language);
    const WeightedParse found = WeightedParser(*language, parser).parse(text, {}, wanted);
    const std::vector<double> weights = log_weights(language->syntax(), language->grammar());
    CHECK(rank_trees(found.parse.forest, weights, 1).trees.at(0).log_probability ==
          doctest::Approx(69 * std::log(0.4) + 70 * std::log(0.5)));
    return found.count ? found.count->text : "the whole forest";
  };
  const std::string pairs = "S -> S S [0.4] | 'a' [0.5]";
  CHECK(count_beside_best_tree(pairs, Wanted::Nothing) == "unknown");
  CHECK(count_beside_best_tree(pairs, Wanted::Count) == "the whole forest");
  CHECK(count_beside_best_tree(pairs + " | T [0.1]\nT -> T [0.5] | 'a' [0.5]", Wanted::Count) == "infinite");
  CHECK(count_beside_best_tree(pairs + " | 'b' T [0.1]\nT -> \"\"", Wanted::Nothing) == "the whole forest");
}

TEST_CASE("a sentence past the chart's limit has no scores") {
  const auto language = load("S -> S S [0.5] | 'a' [0.5]", "test.pcfg");
  const RuleTrie trie(language->grammar(), log_weights(language->syntax(), language->grammar()));
  const BestChart chart(trie, std::vector<SymbolId>(kMaxBestChartTokens + 1, 1));
  CHECK(chart.is_over_limit());
  CHECK(std::isinf(chart.score(language->grammar().start, 0, 1)));
}
