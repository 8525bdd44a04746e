#include "engine/workbench/compare.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "tests/support/fixtures.h"

using namespace earley;
using namespace earley::testing;
using Outcome = Comparison::Outcome;

namespace {

Comparison compared(std::string_view old_text, std::string_view new_text, const std::string& old_path = "old.g",
                    const std::string& new_path = "new.g") {
  return compare_languages(*load(old_text, old_path), *load(new_text, new_path), {.steps = kQuickCompareSteps});
}

}  // namespace

TEST_CASE("the witness is a shortest sentence that only one accepts") {
  const Comparison result = compared("S -> a S b | ε\n", "S -> a S b | a b\n");
  CHECK(result.outcome == Outcome::SentenceDiffers);
  CHECK(result.side == Side::Old);
  CHECK(result.witness.text == "");
  CHECK(compared("S -> a | a a\n", "S -> a | a S\n").witness.terminals.size() == 3);
}

TEST_CASE("a difference too long for the exhaustive search is found, and shortened") {
  const std::string common =
      "S -> S W | W\nW -> a | b | c | d | e | f | g | h | i | j | ( ( ( ( ( ( ( ( L ) ) ) ) ) ) ) )\n";
  const Comparison result = compared(common + "L -> x | L , x\n", common + "L -> x | x , x\n");
  CHECK(result.side == Side::Old);
  CHECK(result.witness.terminals.size() == 21);
}

TEST_CASE("with the same sentences, other trees are found") {
  const Comparison result = compared("E -> E - n | n\n", "E -> n - E | n\n");
  CHECK(result.outcome == Outcome::TreesDiffer);
  CHECK(result.witness.terminals.size() == 5);
  CHECK_FALSE(result.is_equivalent);
  CHECK(compared("E -> E - n | n\n", "E -> E - E | n\n").readings[1].count.text == "2");
}

TEST_CASE("equivalence is claimed only with a proof") {
  CHECK(compared("S -> A b | c\nA -> a A | a\n", "S -> c | B b\nB -> a | a B\n").is_equivalent);
  CHECK(compared("S -> a b | a c\n", "S -> a X\nX -> b | c\n").is_equivalent);
  const Comparison unproved = compared("S -> 'a'+\n", "S -> 'a' 'a'*\n");
  CHECK(unproved.outcome == Outcome::NoDifferenceFound);
  CHECK_FALSE(unproved.is_equivalent);
  CHECK(unproved.exhausted_below > 10);
  CHECK_FALSE(compared("grammar G; s: {p}? 'a';", "grammar G; s: {q}? 'a';", "G.g4", "G.g4").is_equivalent);
  CHECK_FALSE(compared("start: A\nA: /a{1,9000}/\n", "start: A\nA: /a{1,9001}/\n", "a.lark", "b.lark").is_equivalent);
}

TEST_CASE("grammars are compared across notations") {
  const std::string lark = "start: start \"+\" N | N\nN: /[0-9]+/\n%ignore \" \"\n";
  CHECK_FALSE(compared(lark, "E -> E '+' /[0-9]+/ | /[0-9]+/\n", "a.lark", "b.bnf").languages_differ());
  CHECK(compared(lark, "%token N\n%%\ne: e '+' N | N;\n", "a.lark", "b.y").is_equivalent);
  const Comparison result =
      compared(lark, "grammar G; e: N ('+' N)? EOF; N: [0-9]+; S: ' ' -> skip;", "a.lark", "G.g4");
  CHECK(result.outcome == Outcome::SentenceDiffers);
  CHECK(result.witness.terminals.size() == 5);
}

TEST_CASE("a changed token is a difference") {
  const auto narrow = load("start: N\nN: /[0-9]/\n", "b.lark");
  const Comparison result =
      compare_languages(*load("start: N\nN: /[0-9a-f]+/\n", "a.lark"), *narrow, CompareOptions::quick());
  REQUIRE(result.outcome == Outcome::TextDiffers);
  CHECK(parses(*narrow, result.witness.text.value()) == "0");
}

TEST_CASE("the order of terminals with no name counts where it settles the lexer's ties") {
  const auto reordered = [](const std::string& lexer) {
    const std::string start = "// @lexer " + lexer + "\nstart: ";
    return compared(start + R"(/[ab]/ "x" | /[ac]/ "y")", start + R"(/[ac]/ "y" | /[ab]/ "x")", "a.lark", "b.lark");
  };
  CHECK(reordered("dynamic").is_equivalent);
  CHECK_FALSE(reordered("basic").is_equivalent);
  CHECK_FALSE(reordered("contextual").is_equivalent);
}

TEST_CASE("the contextual lexer cuts the same tokens otherwise under other rules") {
  const auto against = [](std::string_view rules) {
    return compared("start: \"a\" x \"c\" \"c\" | \"b\" x \"cc\"\nx: \"x\"\n", rules, "a.lark", "b.lark");
  };
  const Comparison inlined = against("start: \"a\" \"x\" \"c\" \"c\" | \"b\" \"x\" \"cc\"\n");
  CHECK(inlined.outcome == Outcome::TextDiffers);
  CHECK(inlined.witness.text == "axcc");
  const Comparison copied = against("start: \"a\" x \"c\" \"c\" | \"b\" y \"cc\"\nx: \"x\"\ny: \"x\"\n");
  CHECK(copied.outcome == Outcome::TextDiffers);
  const Comparison renamed = against("start: \"b\" y \"cc\" | \"a\" y \"c\" \"c\"\ny: \"x\"\n");
  CHECK(renamed.outcome == Outcome::LabelsDiffer);
  CHECK(renamed.is_equivalent);
}

TEST_CASE("the same rules under the same names need no search") {
  const Comparison result = compared("S -> A b | c\nA -> a A | a\n", "S -> c | A b\nA -> a | a A\n");
  CHECK(result.is_equivalent);
  CHECK(result.sentences_tried == 0);
}

TEST_CASE("precedence counts") {
  const std::string rules = " '-'\n%token n\n%%\ne: e '-' e | n;\n";
  CHECK(compared("%left" + rules, "%right" + rules, "a.y", "b.y").outcome == Outcome::TreesDiffer);
  CHECK(compared("%left" + rules, "%nonassoc" + rules, "a.y", "b.y").outcome == Outcome::SentenceDiffers);
}

TEST_CASE("on random grammars, the outcome agrees with trying every short sentence") {
  std::mt19937 random(8);
  size_t differing = 0;
  for (int round = 0; round < 150; ++round) {
    const auto one = load(to_text(random_grammar(random, {.rules = 2})));
    const auto other = load(to_text(random_grammar(random, {.rules = 2})));
    CAPTURE(one->file().text());
    CAPTURE(other->file().text());
    std::vector<std::string> texts{""};
    for (size_t index = 0; texts[index].size() < 6; ++index) {
      for (const char* word : {"a ", "b "}) texts.push_back(texts[index] + word);
    }
    const auto differs = [&](const std::string& text) {
      return (parses(*one, text) == "0") != (parses(*other, text) == "0");
    };
    const auto shortest = std::ranges::find_if(texts, differs);
    const Comparison result = compare_languages(*one, *other, {.steps = 500'000, .trees = false});
    if (result.languages_differ()) REQUIRE(differs(result.witness.text.value()));
    if (shortest == texts.end()) continue;
    ++differing;
    REQUIRE(result.languages_differ());
    REQUIRE(result.witness.terminals.size() == shortest->size() / 2);
  }
  CHECK(differing > 50);
}

TEST_CASE("a proof covers yacc's error token") {
  const Comparison result = compared("%%\ns: 'a' | error ';' | ';';\n", "%%\ns: 'a' | ';';\n", "a.y", "b.y");
  CHECK(result.side == Side::Old);
  CHECK(result.witness.text == "error ;");
  const Comparison across = compared("%%\ns: 'a' | error;\n", "S -> a\n", "a.y", "b.g");
  CHECK_FALSE(across.languages_differ());
  CHECK_FALSE(across.is_equivalent);
}

TEST_CASE("a proof covers each of bison's start symbols, and %dprec counts") {
  CHECK(compared("%start s t\n%%\ns: 'a';\nt: 'b';\n", "%start s t\n%%\ns: 'a';\nt: 'c';\n", "a.y", "b.y").rule == "t");
  const auto glr = [](const std::string& second) {
    return "%glr-parser\n%%\ns: t %dprec 1 | u " + second + ";\nt: 'a';\nu: 'a';\n";
  };
  CHECK(compared(glr("%dprec 2"), glr(""), "a.y", "b.y").outcome == Outcome::TreesDiffer);
}

TEST_CASE("a witness in token names is one that the other grammar rejects") {
  const Comparison result =
      compared("%token N \"n\"\n%%\ns: N | 'x' \"n\";\n", "%token N\n%%\ns: N | 'x' \"n\";\n", "a.y", "b.y");
  CHECK(result.witness.text == "x N");
  CHECK(result.gained.empty());
}

TEST_CASE("a proof covers every entry") {
  const auto against = [](const std::string& other) {
    return compared("grammar G; s: 'a' 'b' EOF; t: 'a' EOF;", "grammar G; s: 'a' 'b' EOF; " + other, "G.g4", "G.g4");
  };
  CHECK(against("t: ('a') EOF;").is_equivalent);
  CHECK_FALSE(against("").is_equivalent);
  const Comparison changed = against("t: 'b' EOF;");
  CHECK(changed.languages_differ());
  CHECK(changed.rule == "t");
}

TEST_CASE("nothing is proved of a file with an unread line or a missing import") {
  for (const auto& [path, text] : {std::pair("a.y", "%%\ne: 'n';\n= e;\n"),
                                   {"a.lark", "%import .lib.e\nstart: \"n\"\n"},
                                   {"G.g4", "grammar G; import Gone; s: 'n';"}}) {
    const Comparison result = compared(text, text, path, path);
    CHECK(result.proof == "");
    CHECK_FALSE(result.is_equivalent);
    CHECK(result.assumptions[0] != "");
  }
}

TEST_CASE("what is gained, lost and regrouped is listed, once for each cause") {
  const Comparison result =
      compared("%token N\n%left '+'\n%left '*'\n%%\ne: e '+' e | e '*' e | N | '(' e ')';\n",
               "%token N\n%left '*'\n%left '+'\n%right '^' '%'\n%%\ne: e '+' e | e '*' e | e '^' e | e '%' e | N;\n",
               "a.y", "b.y");
  const auto texts = [](const std::vector<Difference>& list) {
    std::set<std::string> all;
    for (const Difference& difference : list) all.insert(difference.witness.text.value());
    return all;
  };
  CHECK(texts(result.gained) == std::set<std::string>{"N ^ N", "N % N"});
  CHECK(texts(result.lost) == std::set<std::string>{"( N )"});
  CHECK(texts(result.regrouped) == std::set<std::string>{"N + N * N"});
}

TEST_CASE("another choice among the same trees is a difference") {
  const std::string rest = " t: 'a' 'b'; u: 'b' 'c';";
  const Comparison result =
      compared("grammar G; s: t 'c' | 'a' u;" + rest, "grammar G; s: 'a' u | t 'c';" + rest, "G.g4", "G.g4");
  CHECK(result.outcome == Outcome::TreesDiffer);
  CHECK(result.choices_differ);
}

TEST_CASE("a proof covers the tokens that no sentence has, and the text that is skipped") {
  const std::string rest = "u: u C\nA: \"a\"\nB: \"b\"\nC: \"ab\"\n";
  const Comparison unused =
      compared("// @lexer basic\nstart: A B | u\n" + rest, "// @lexer basic\nstart: A B\n" + rest, "a.lark", "b.lark");
  CHECK(unused.side == Side::New);
  CHECK(unused.witness.text == "ab");
  const Comparison comments =
      compared("start: X\nX: /[a-z]+/\n%ignore /#[^\\n]*/\n", "start: X\nX: /[a-z]+/\n", "a.lark", "b.lark");
  REQUIRE(comments.lost.size() == 1);
  CHECK(comments.lost[0].witness.text.value().find('#') != std::string::npos);
  CHECK(comments.gained.empty());
}
