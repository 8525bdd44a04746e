#include "engine/treebank/treebank.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "engine/workbench/bnf_writer.h"
#include "tests/support/fixtures.h"

using namespace earley;
using namespace earley::testing;

namespace {

constexpr std::string_view kPennStyle = R"(
( (S (NP-SBJ-1 (PRP$ Her) (NN dog))
     (VP (VBD tried)
         (S (NP-SBJ (-NONE- *-1))
            (VP (TO to) (VP (VB eat) (NP=2 (-LRB- -LRB-) (CD 1\/2) (-RRB- -RRB-))))))
     (. .)) )
((FRAG (`` ``) (NP (# #) (CD 3) (POS 's)) (ADVP|PRT (RB "so")) (, ,) (: ;) ('' '')))
)";

std::string induced_text(std::string_view treebank) {
  return write_induced(induce_grammar(read_treebank(treebank, 0).trees));
}

Evaluation evaluation_of(std::string_view gold, std::string_view test) {
  return evaluate(read_treebank(gold, 0).trees, read_treebank(test, 1).trees);
}

Parseval figures_of(std::string_view gold, std::string_view test) {
  return evaluation_of(gold, test).sentences.at(0).match.figures;
}

}  // namespace

TEST_CASE("outer brackets, function tags and traces are removed") {
  const Treebank treebank = read_treebank(kPennStyle, 0);
  REQUIRE(treebank.trees.size() == 2);
  CHECK(
      write_bracket_tree(treebank.trees[0].tree) ==
      R"([S [NP [PRP$ Her] [NN dog]] [VP [VBD tried] [S [VP [TO to] [VP [VB eat] [NP [-LRB- -LRB-] [CD 1\\/2] [-RRB- -RRB-]]]]]] [. .]])");
}

TEST_CASE("a broken treebank is an error with a place") {
  CHECK(read_treebank("(S a)\n(S (NP b)", 0).error.value().where.span.begin == 6);
  CHECK(read_treebank("(S ((NP b)))", 0).error);
  CHECK(read_treebank("(S \xFF)", 0).error.value().where.span.begin == 3);
  CHECK(read_treebank(" \n", 0).error);
}

TEST_CASE("weights are relative frequencies") {
  CHECK(induced_text("(S (N a) (V b)) (S (N c) (V b)) (S (N c)) (S (N c) (V b))") ==
        "# @lexer words\n"
        "S -> N V [0.75]\nS -> N [0.25]\nN -> 'c' [0.75]\nN -> 'a' [0.25]\nV -> 'b' [1.0]\n");
}

TEST_CASE("an induced grammar parses its sentences, whatever their labels and words") {
  const auto language = load(induced_text(kPennStyle), "induced.g");
  CHECK(summary(*language, language->diagnostics()).empty());
  CHECK(parses(*language, "Her dog tried to eat -LRB- 1\\/2 -RRB- .") == "1");
  CHECK(parses(*language, "`` # 3 's \"so\" , ; ''") == "1");
  const auto odd =
      load(induced_text(R"((<s> (eps ε) (a"b '") (a_b \\) (1 \\n) (x' |) (// /*) (-> [1]) (= %%)))"), "odd.g");
  CHECK(summary(*odd, odd->diagnostics()).empty());
  CHECK(parses(*odd, R"(ε '" \ \n | /* [1] %%)") == "1");
}

TEST_CASE("PARSEVAL of a wrong attachment") {
  // Gold: S(0,6) NP(0,1) VP(1,6) NP(2,6) NP(2,4) PP(4,6) NP(5,6). Test has VP(1,4) in place of NP(2,6), which it
  // crosses.
  const Parseval figures =
      figures_of("(S (NP (N I)) (VP (V saw) (NP (NP (D a) (N man)) (PP (P with) (NP (N hats))))))",
                 "(S (NP (N I)) (VP (VP (V saw) (NP (D a) (N man))) (PP (P with) (NP (N hats)))))");
  CHECK(figures.gold == 7);
  CHECK(figures.test == 7);
  CHECK(figures.matched == 6);
  CHECK(figures.crossing == 1);
}

TEST_CASE("precision and recall differ where one tree is flatter") {
  const Parseval figures =
      figures_of("(S (NP (D a) (N b)) (VP (V c) (NP (D d) (N e))))", "(S (NP (D a) (N b)) (V c) (D d) (N e))");
  CHECK(figures.precision() == 1);
  CHECK(figures.recall() == 0.5);
  CHECK(figures.f1() == doctest::Approx(2.0 / 3));
  CHECK(figures.crossing == 0);
}

TEST_CASE("evalb's conventions hold") {
  CHECK(figures_of("(TOP (S (VP-X (V go) (PRT (R on))) (. .)))", "(S (VP (N go) (ADVP (R on) (. .))))").f1() == 1);
  CHECK(figures_of("( (S (NP (N a)) (VP (V b) (N c))))", "( (S (NP (N a) (V b)) (VP (N c))))").f1() == 0.5);
  CHECK(figures_of("(S (NP (NP (N a))) (V b))", "(S (NP (N a)) (V b))").matched == 2);
  CHECK(evaluation_of("(S (V a)) (S (V b))", "(S (V a)) (())").skipped == 1);
}

TEST_CASE("a sentence with other words is left out, and counts only among the failed") {
  const Evaluation evaluation =
      evaluation_of("(S (V a)) (S (V a)) (S (V a) (. !))", "(S (V b)) (S (V a)) (S (V a) (N !))");
  CHECK(evaluation.sentences.size() == 1);
  REQUIRE(evaluation.mismatches.size() == 2);
  CHECK(evaluation.mismatches[0].where == Location{1, {6, 7}});
  CHECK(evaluation.failed.gold == 2);
}

TEST_CASE("files with unequally many trees are an error in the longer") {
  CHECK(evaluation_of("(S (V a)) (S (V b))", "(S (V a))").error.value().where.file == 0);
}

TEST_CASE("crossing agrees with its definition") {
  std::mt19937 random(9);
  const auto random_tree = [&] {
    std::vector<Constituent> nodes{{0, 9, "X"}};
    for (size_t index = 0; index < nodes.size(); ++index) {
      const auto [begin, end, label, tagged] = nodes[index];
      if (end - begin < 2 || random() % 8 == 0) continue;
      const uint32_t middle = begin + 1 + random() % (end - begin - 1);
      nodes.insert(nodes.end(), {{begin, middle, label}, {middle, end, label}});
    }
    return nodes;
  };
  for (int round = 0; round < 300; ++round) {
    const std::vector<Constituent> gold = random_tree();
    const std::vector<Constituent> test = random_tree();
    const size_t expected = std::ranges::count_if(test, [&](const Constituent& one) {
      return std::ranges::any_of(gold, [&](const Constituent& other) {
        return (one.begin < other.begin && other.begin < one.end && one.end < other.end) ||
               (other.begin < one.begin && one.begin < other.end && other.end < one.end);
      });
    });
    REQUIRE(match_constituents(gold, test).figures.crossing == expected);
  }
}
