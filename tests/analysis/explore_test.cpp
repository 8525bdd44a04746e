#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "engine/analysis/explore/open_choices.h"
#include "engine/analysis/explore/reading_list.h"
#include "engine/analysis/text_parser.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

struct ExploredText {
  ExploredText(std::string_view grammar, std::string sentence, const std::string& path = "test.g")
      : language(load(grammar, path)), text(std::move(sentence)), parse(TextParser(*language).parse(text)) {}

  /// "[NP the man] 2" for each.
  std::vector<std::string> rows(NarrowedForest& forest, const ChoiceOptions& options = {}) const {
    std::vector<std::string> all;
    for (const OpenChoice& choice : open_choices(forest, options).listed) {
      all.push_back("[" + language->grammar().symbol(choice.about.symbol).name + " " +
                    std::string(choice.about.span.in(text)) + "] " + choice.trees.text);
    }
    return all;
  }

  std::shared_ptr<const Language> language;
  std::string text;
  Parse parse;
};

std::vector<Tree> every_tree_of(const Forest& forest) {
  const Trees trees(forest);
  std::vector<Tree> all;
  for (uint64_t count = count_trees(forest).clamped; all.size() < count;) all.push_back(trees.at(all.size()));
  return all;
}

bool tree_has(const Tree& tree, const Discriminant& discriminant) { return found_in(tree, {&discriminant, 1}).front(); }

/// Decides at random until no choice is open, and checks each count and each forest against the trees themselves.
/// Returns how many trees are left.
size_t explore_against_trees(const Forest& whole, std::mt19937& random) {
  std::vector<Tree> left = every_tree_of(whole);
  NarrowedForest narrowed(whole);
  for (OpenChoices open; !(open = open_choices(narrowed, {})).listed.empty();) {
    for (const OpenChoice& choice : open.listed) {
      const size_t having = std::ranges::count_if(left, [&](const Tree& tree) { return tree_has(tree, choice.about); });
      REQUIRE(choice.trees.clamped == having);
      REQUIRE(having < left.size());
    }
    const Ruling ruling{open.listed[random() % open.listed.size()].about, random() % 2 == 0};
    REQUIRE(narrowed.apply(ruling));
    REQUIRE_FALSE(narrowed.apply({ruling.about, !ruling.keeps}));
    std::erase_if(left, [&](const Tree& tree) { return tree_has(tree, ruling.about) != ruling.keeps; });
    REQUIRE(std::ranges::is_permutation(every_tree_of(narrowed.forest()), left));
  }
  return left.size();
}

std::string sum_of_operands(size_t count) {
  std::string text = "n";
  while (--count > 0) text += " + n";
  return text;
}

}  // namespace

TEST_CASE("choices are listed in the order of the text, with the trees that each leaves") {
  const ExploredText sum("E -> E + E | a | b | c | d", "a + b + c + d");
  NarrowedForest forest(sum.parse.forest);
  using Rows = std::vector<std::string>;
  CHECK(sum.rows(forest) == Rows{"[E a + b] 2", "[E a + b + c] 2", "[E b + c] 2", "[E b + c + d] 2", "[E c + d] 2"});
  CHECK(sum.rows(forest, {.selection = Span{4, 13}}) == Rows{"[E b + c] 2", "[E b + c + d] 2", "[E c + d] 2"});
  CHECK(sum.rows(forest, {.selection = Span{0, 1}}) == Rows{"[E a + b] 2", "[E a + b + c] 2"});
  CHECK(sum.rows(forest, {.most = 3}) == Rows{"[E a + b] 2", "[E b + c] 2", "[E c + d] 2"});
  CHECK(open_choices(forest, {.most = 3}).left_out == 2);

  REQUIRE(forest.apply({Discriminant::phrase(sum.language->grammar().find_rule("E"), {4, 9})}));
  CHECK(sum.rows(forest) == Rows{"[E a + b + c] 1", "[E b + c + d] 1"});
}

TEST_CASE("of choices that mean the same, one is listed") {
  const ExploredText chain("S -> A | B\nA -> C\nC -> x y\nB -> x y", "x y");
  NarrowedForest forest(chain.parse.forest);
  std::vector<std::string> rows = chain.rows(forest);
  std::ranges::sort(rows);
  CHECK(rows == std::vector<std::string>{"[B x y] 1", "[C x y] 1"});
}

TEST_CASE("choices lead to one tree, whatever the trees differ in") {
  std::mt19937 random(1);
  const std::vector<std::array<std::string, 3>> cases{
      {"S -> a | a", "a", "a.bnf"},
      {"S -> A x A\nA -> B | C\nB -> ε\nC -> ε", "x", "a.bnf"},
      {"S -> A A x\nA -> a | ε", "a x", "a.bnf"},
      {"start: \"a\"* \"a\"* (\"b\"?)?", "aaa", "a.lark"},
      {"// @lexer dynamic_complete\nstart: (W | N)+\nW: /[a-z]+/\nN: /[a-b]+/\n%ignore \" \"", " ab c", "a.lark"},
      {"%left '+'\n%%\ne: e '+' e | e '*' e | 'n';", "n + n * n + n * n", "a.y"},
      {"grammar G;\ns: e EOF;\ne: e '*' e | e '+' e | 'n' | N | '-' e;\nN: 'n';", "n+-n*n", "G.g4"}};
  for (const std::array<std::string, 3>& each : cases) {
    CAPTURE(each[0]);
    const ExploredText text(each[0], each[1], each[2]);
    REQUIRE(count_trees(text.parse.forest).clamped > 1);
    for (int round = 0; round < 3; ++round) CHECK(explore_against_trees(text.parse.forest, random) == 1);
  }
}

TEST_CASE("narrowing agrees with sorting out the trees of random grammars") {
  std::mt19937 random(16);
  size_t explored = 0;
  for (int round = 0; round < 150; ++round) {
    const Grammar grammar = random_grammar(random);
    CAPTURE(to_text(grammar));
    Parser parser(grammar);
    for (const std::vector<SymbolId>& sentence : all_sequences(grammar, 3)) {
      const Parse parse = parser.parse(TokenStream::of(sentence), grammar.start);
      const uint64_t count = count_trees(parse.forest).clamped;
      if (count < 2 || count > 30) continue;
      CHECK(explore_against_trees(parse.forest, random) < count);
      ++explored;
    }
  }
  CHECK(explored > 20);
}

TEST_CASE("ruling out a cycle leaves the trees that do not go round it") {
  const ExploredText cyclic("S -> A | a\nA -> S", "a");
  NarrowedForest forest(cyclic.parse.forest);
  const OpenChoices open = open_choices(forest, {});
  REQUIRE(open.listed.size() == 1);
  CHECK(open.listed[0].trees.is_infinite());
  NarrowedForest kept(cyclic.parse.forest);
  REQUIRE(kept.apply({open.listed[0].about, true}));
  CHECK(tree_has(Trees(kept.forest()).at(0), open.listed[0].about));
  REQUIRE(forest.apply({open.listed[0].about, false}));
  CHECK(count_trees(forest.forest()).text == "1");
}

TEST_CASE("a forest of over 10^30 trees is narrowed exactly") {
  const ExploredText sum("E -> E + E | n", sum_of_operands(57));
  NarrowedForest forest(sum.parse.forest);
  const OpenChoice first = open_choices(forest, {}).listed.front();
  REQUIRE(forest.apply({first.about}));
  const std::string fewer = parses(*sum.language, sum_of_operands(56));
  CHECK(count_trees(forest.forest()).text == fewer);
  CHECK(first.trees.text.size() == fewer.size());
  CHECK(first.trees.text.starts_with(fewer.substr(0, 12)));
}

TEST_CASE("every reading has a caption of its own") {
  const ExploredText sum("E -> E + E | n", sum_of_operands(6));
  const std::optional<ToolReading> none;
  const ReadingList readings(*sum.language, sum.parse.forest, sum.text, sum.language->lexer_kind(), none);
  std::set<std::string> captions;
  for (const Tree& tree : every_tree_of(sum.parse.forest)) captions.insert(readings.caption_of(tree).text);
  CHECK(captions.size() == 42);
}

}  // namespace earley::testing
