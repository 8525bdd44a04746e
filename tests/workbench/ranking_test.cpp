#include "engine/analysis/ranking.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "engine/analysis/expected_tree.h"
#include "engine/analysis/heads.h"
#include "engine/analysis/text_parser.h"
#include "engine/grammar/weights.h"
#include "engine/treebank/span_scores.h"
#include "tests/support/fixtures.h"

using namespace earley;
using namespace earley::testing;

namespace {

// Manning and Schütze's example.
constexpr std::string_view kAstronomers = R"(
S -> NP VP [1.0]
PP -> P NP [1.0]
VP -> V NP [0.7] | VP PP [0.3]
P -> 'with' [1.0]
V -> 'saw' [1.0]
NP -> NP PP [0.4] | 'astronomers' [0.1] | 'ears' [0.18] | 'saw' [0.04] | 'stars' [0.18] | 'telescopes' [0.1]
)";

Ranking ranking_of(const Language& language, std::string_view text, size_t count) {
  return rank_trees(TextParser(language).parse(text).forest, log_weights(language.syntax(), language.grammar()), count);
}

std::string brackets(const Language& language, const Tree& tree, std::string_view text) {
  return write_bracket_tree(bracket_tree_of(language.grammar(), tree, words_in(text)));
}

std::string preferred(std::string_view grammar, const std::string& path, std::string_view text) {
  const auto language = load(grammar, path);
  const auto found = language->tool().reading(TextParser(*language).parse(text).forest, language->lexer_kind());
  return found ? brackets(*language, found->tree, text) : "none";
}

double weight_of(const Tree& tree, const std::vector<double>& weights) {
  double sum = 0;
  for (const TreeNode& node : tree.nodes) sum += node.is_token() ? 0 : weights[node.production];
  return sum;
}

/// Calls `check` with forests of random grammars, and with all their trees, or the first 200.
template <typename Check>
void for_random_forests(std::mt19937& random, int rounds, const Check& check) {
  for (int round = 0; round < rounds; ++round) {
    const Grammar grammar = random_grammar(random);
    CAPTURE(to_text(grammar));
    Parser parser(grammar);
    for (const auto& sentence : all_sequences(grammar, 3)) {
      const Parse parse = parser.parse(TokenStream::of(sentence), grammar.start);
      if (!parse.accepted()) continue;
      const uint64_t count = count_trees(parse.forest).clamped;
      const Trees all(parse.forest);
      std::vector<Tree> trees;
      while (trees.size() < std::min<uint64_t>(count, 200)) trees.push_back(all.at(trees.size()));
      check(parse.forest, trees, trees.size() == count);
    }
  }
}

}  // namespace

TEST_CASE("the readings of a weighted grammar come best first") {
  const auto language = load(kAstronomers, "a.pcfg");
  const Ranking ranking = ranking_of(*language, "astronomers saw stars with ears", 5);
  REQUIRE(ranking.trees.size() == 2);
  CHECK(probability_text(ranking.trees[0].log_probability) == "0.0009072");
  CHECK(probability_text(ranking.trees[1].log_probability) == "0.0006804");
  CHECK(probability_text(ranking.log_total.value()) == "0.0015876");
}

TEST_CASE("a long sentence does not underflow") {
  const Ranking ranking = ranking_of(*load("S -> S 'a' [0.1] | 'a' [0.9]\n"), std::string(1'001, 'a'), 1);
  CHECK(probability_text(ranking.trees.at(0).log_probability) == "9e-1001");
}

TEST_CASE("trees that go round a cycle take their place, unless the cycle gains") {
  const Ranking ranking = ranking_of(*load("S -> S [0.5] | 'a' [0.4] | 'a' [0.1]\n"), "a", 3);
  REQUIRE(ranking.trees.size() == 3);
  CHECK(probability_text(ranking.trees[1].log_probability) == "0.2");
  CHECK(probability_text(ranking.trees[2].log_probability) == "0.1");
  CHECK_FALSE(ranking.log_total);
  CHECK_FALSE(ranking_of(*load("S -> S [2.0] | 'a' [1.0]\n"), "a", 1).obstacle.empty());
}

TEST_CASE("ranking agrees with sorting all trees") {
  std::mt19937 random(6);
  size_t cyclic = 0;
  for_random_forests(random, 200, [&](const Forest& forest, const std::vector<Tree>& trees, bool are_all) {
    std::vector<double> weights;
    while (weights.size() < forest.grammar->production_count()) weights.push_back(-1.0 - random() % 8);
    std::vector<double> expected;
    for (const Tree& tree : trees) expected.push_back(weight_of(tree, weights));
    std::ranges::sort(expected, std::greater<>());
    const std::vector<RankedTree> ranked = rank_trees(forest, weights, 12).trees;
    REQUIRE(ranked.size() == std::min<size_t>(trees.size(), 12));
    for (size_t rank = 0; rank < ranked.size(); ++rank) {
      REQUIRE(weight_of(ranked[rank].tree, weights) == ranked[rank].log_probability);
      REQUIRE(std::ranges::count(ranked, ranked[rank].tree, &RankedTree::tree) == 1);
      REQUIRE(
          (are_all ? ranked[rank].log_probability == expected[rank] : ranked[rank].log_probability >= expected[rank]));
    }
    cyclic += are_all ? 0 : 1;
  });
  CHECK(cyclic > 20);
}

TEST_CASE("weights that do not sum to one get a warning") {
  const auto language = load(
      "S -> A [0.5] | B [0.3]\nA -> 'a' [0.33] | 'b' [0.33] | 'c' [0.33]\nB -> 'a' [1.0] | C\nC -> 'c' [0.5] | 'd'\n");
  CHECK(summary(*language, language->diagnostics()) == std::vector<std::string>{"1:1 weight-sum", "3:1 weight-sum"});
}

TEST_CASE("span scores pick the tree with the greatest sum") {
  std::mt19937 random(7);
  for_random_forests(random, 150, [&](const Forest& forest, const std::vector<Tree>& trees, bool are_all) {
    SpanScores scores;
    for (int entry = 0; entry < 12; ++entry) {
      const uint32_t begin = random() % 3;
      const IdRange<SymbolId> rules = forest.grammar->nonterminals();
      scores.scores[{begin, static_cast<uint32_t>(begin + 1 + random() % 3),
                     static_cast<SymbolId>(rules.first + random() % rules.size())}] =
          static_cast<int>(random() % 9) - 4;
    }
    // Nothing for a tree that has a positive score twice.
    const auto score_of = [&](const Tree& tree) -> std::optional<double> {
      double sum = 0;
      std::set<LabelledSpan> gained;
      for (const TreeNode& node : tree.nodes) {
        const auto found = scores.scores.find({node.span.begin, node.span.end, node.symbol});
        if (found == scores.scores.end()) continue;
        if (found->second > 0 && !gained.insert(found->first).second) return std::nullopt;
        sum += found->second;
      }
      return sum;
    };
    std::optional<double> expected;
    for (const Tree& tree : trees) expected = std::max(expected, score_of(tree));
    const ScoredTree best = best_scored_tree(forest, scores).value();
    REQUIRE(score_of(best.tree) == best.score);
    REQUIRE((are_all ? best.score == expected : best.score >= expected));
  });
}

TEST_CASE("a file of span scores has a block for each sentence") {
  const auto language = load(kAstronomers, "a.pcfg");
  const auto read = [&](std::string text) {
    return read_span_scores(SourceFile("s", std::move(text)), language->grammar());
  };
  const SpanScoreFile file =
      read("\xEF\xBB\xBF# begin end label score\r\n0 1 NP 1.5\r\n1\t5 VP -2e-1\r\n\r\n\r\n0 2 X 1");
  REQUIRE(file.sentences.size() == 2);
  CHECK(file.sentences[0].scores.at({1, 5, language->grammar().find_rule("VP")}) == -0.2);
  CHECK(file.unknown_labels == std::vector<std::string>{"X"});
  for (const char* bad : {"0 1 NP", "1 1 NP 2", "0 1 NP nan", "0 x NP 1", "0 1 NP 1 2", "0 1 NP 1\n0 1 NP 2"})
    CHECK(read(bad).error);
}

TEST_CASE("priorities choose a reading") {
  CHECK(preferred("start: a | b\na: \"x\"\nb.2: \"x\"\n", "p.lark", "x") == "[start [b x]]");
  CHECK(preferred("start: a | b\na.-1: \"x\"\nb: \"x\"\n", "p.lark", "x") == "[start [b x]]");
  CHECK(preferred("start: a | b\na: \"x\"\nb: \"x\"\n", "p.lark", "x") == "[start [a x]]");
  CHECK(preferred("// @lexer dynamic\nstart: e\ne.1: e e | \"x\"\n", "p.lark", "xxx") ==
        "[start [e [e [e x] [e x]] [e x]]]");
}

TEST_CASE("ANTLR's order chooses a reading") {
  const auto chosen = [](const std::string& rules, std::string_view text) {
    return preferred("grammar G;" + rules, "G.g4", text);
  };
  CHECK(chosen("s: 'i' s ('e' s)? | 'x';", "iixex") == "[s i [s i [s x] e [s x]]]");
  CHECK(chosen("s: 'i' s ('e' s)?? | 'x';", "iixex") == "[s i [s i [s x]] e [s x]]");
  CHECK(chosen("s: a b; a: 'x'*; b: 'x'*;", "xx") == "[s [a x x] [b]]");
  CHECK(chosen("s: a b; a: 'x'+?; b: 'x'*;", "xxx") == "[s [a x] [b x x]]");
  CHECK(chosen("s: (a | b)+; a: 'x'; b: 'x' 'x';", "xx") == "[s [a x] [a x]]");
}

TEST_CASE("heads give dependencies") {
  const auto language = load(R"(
S -> NP VP          # @head VP
VP -> V NP          # @head 1
NP -> Det N N       # @head(right) N
NP -> NP 'too'
NP -> 'I'
Det -> 'the'
N -> 'bus' | 'stop'
V -> 'saw'
)",
                             "h.cfg");
  CHECK(language->diagnostics().empty());
  const std::string text = "I saw the bus stop";
  const Tree tree = Trees(TextParser(*language).parse(text).forest).at(0).without_helpers(language->grammar());
  std::vector<uint32_t> heads;
  for (const Dependency& dependency : HeadRules(*language).dependencies(tree)) heads.push_back(dependency.head);
  CHECK(heads == std::vector<uint32_t>{1, kNone, 4, 4, 1});
}

TEST_CASE("a @head that names no child gets a warning") {
  const auto language = load("# @head(up) B\n# @head\nS -> A 'b'  # @head 'b' A\nA -> 'a'\n");
  CHECK(summary(*language, language->diagnostics()) ==
        std::vector<std::string>{"1:9 head-tag", "1:13 head-tag", "2:3 head-tag"});
}
