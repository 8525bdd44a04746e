#include "engine/syntax/bracket_tree.h"

#include <doctest/doctest.h>

#include <random>

namespace earley::testing {
namespace {

TEST_CASE("bracket trees come square or round, several to a text") {
  const BracketTrees read = read_bracket_trees("\xEF\xBB\xBF[F ( [E n] )]\r\n( (S (CD 1\\/2)\n\t(X [) (Y)))");
  REQUIRE(read.trees.size() == 2);
  CHECK(!read.error);
  CHECK(write_bracket_tree(read.trees[0]) == "[F ( [E n] )]");
  CHECK(write_bracket_tree(read_bracket_trees(R"((F \( n \)))").trees.at(0)) == "[F ( n )]");
  CHECK(write_bracket_tree(read.trees[1]) == R"([ [S [CD 1\\/2] [X \[] [Y]]])");
}

TEST_CASE("a broken bracket tree says where") {
  CHECK(read_bracket_trees("[a b] [c [d e]").error->span == Span{6, 7});
  CHECK(read_bracket_trees("[a b]]").error->span == Span{5, 6});
  CHECK(read_bracket_trees(" é").error->span == Span{1, 3});
}

TEST_CASE("any word survives being written in brackets and read") {
  const std::vector<std::string> pieces{"[", "]",  "(",    ")",    " ", "\\",           "n", "x",
                                        "4", "\n", "\x1B", "\xFF", "é", "\xE2\x80\xAE", "\v"};
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string word;
    for (size_t count = 1 + random() % 4; count > 0; --count) word += pieces[random() % pieces.size()];
    BracketTree tree;
    tree.add(word, true, tree.add(word, false, kNone));
    tree.close(0);
    const BracketTrees read = read_bracket_trees(write_bracket_tree(tree));
    CHECK(read.trees.at(0).nodes.at(0).text == word);
    CHECK(read.trees.at(0).nodes.at(1).text == word);
  }
}

TEST_CASE("a bracket tree may be very deep") {
  std::string text;
  for (int depth = 0; depth < 100'000; ++depth) text += "[a ";
  text += 'b' + std::string(100'000, ']');
  CHECK(write_bracket_tree(read_bracket_trees(text).trees.at(0)) == text);
}

}  // namespace
}  // namespace earley::testing
