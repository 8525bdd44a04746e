#include "engine/treebank/refinement.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "engine/text/regex.h"

using namespace earley;

TEST_CASE("endings are learnt from the rare words, and each word is in exactly one class") {
  std::string treebank;
  for (char first = 'a'; first <= 'z'; ++first) {
    for (const char second : {'b', 'd', 'k'}) {
      const std::string stem{first, second};
      treebank += "(S (V " + stem + "ing) (N " + stem + "g) (R " + stem + "ько))";
    }
  }
  const Smoothing smoothing = smoothing_of(read_treebank(treebank, 0).trees, {.unknown_words = true}, {"^", "~"});
  const auto classes_of = [&](std::string_view word) {
    std::string names;
    for (const WordClass& each : smoothing.classes)
      names += RegexMatcher().matches_whole(Regex(each.regex), word) ? each.name + ' ' : "";
    return names;
  };
  CHECK(classes_of("singing") == "lower-ing ");
  CHECK(classes_of("dog") == "lower-g ");
  CHECK(classes_of("только") == "lower-ько ");
  CHECK(classes_of("犬") == "lower ");
  CHECK(classes_of("iPad") == "lower ");
  CHECK(classes_of("Émile") == "capitalised ");
  CHECK(classes_of("U.S.") == "capitals ");
  CHECK(classes_of("far-flung") == "hyphenated ");
  CHECK(classes_of("1,000.5") == "number ");
  CHECK(classes_of("B-52") == "mixed ");
  CHECK(classes_of("--") == "symbol ");

  const auto credit = std::ranges::max_element(
      smoothing.credits, {}, [](const Credit& each) { return each.what == "lower-ing" ? each.count : 0; });
  CHECK(credit->tag == "V");
}

TEST_CASE("a closed part of speech tells its parent, and keeps its words under every parent") {
  std::string treebank;
  for (int tree = 0; tree < 5; ++tree) treebank += "(S (PP (IN of) (N a)) (SBAR (IN if) (N b) (N c) (N d)))";
  const std::vector<TreebankTree> trees = read_treebank(treebank, 0).trees;
  const InduceOptions options{.parents = true, .markov = 2};
  const NameMarks marks = NameMarks::unused_in(trees);
  const std::vector<TreebankTree> refined = refined_trees(trees, options, marks);
  CHECK(write_bracket_tree(refined.front().tree) ==
        "[S [PP^S [IN^PP of] [PP^S~IN [N^PP a]]] [S~PP [SBAR^S [IN^SBAR if] "
        "[SBAR^S~IN [N^SBAR b] [SBAR^S~IN~N [N^SBAR c] [SBAR^S~N~N [N^SBAR d]]]]]]]");
  CHECK(std::ranges::any_of(smoothing_of(refined, options, marks).credits,
                            [](const Credit& each) { return each.tag == "IN^PP" && each.what == "if"; }));
}
