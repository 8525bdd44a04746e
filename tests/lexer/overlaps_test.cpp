#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "engine/ambiguity/token_cuts.h"
#include "engine/workbench/lexer_comparison.h"
#include "tests/lexer/lexing.h"
#include "tests/lexer/random_tokens.h"

namespace earley::testing {
namespace {

using Texts = std::vector<std::string>;

/// Each text is checked to have several parses.
Texts texts_with_two_cuts(const std::string& grammar, const std::string& path = "test.g") {
  const auto language = load(grammar, path);
  StepBudget budget(20'000'000);
  Texts texts;
  for (const TokenAmbiguity& ambiguity : find_token_ambiguities(*language, budget)) {
    if (ambiguity.rule == language->grammar().start) CHECK(std::stoi(parses(*language, ambiguity.text)) > 1);
    texts.push_back(ambiguity.text);
  }
  return texts;
}

TEST_CASE("tokens overlap under `words`") {
  CHECK(texts_with_two_cuts("S -> 'a' | /[a-z]+/", "t.cfg") == Texts{"a"});
  CHECK(texts_with_two_cuts("S -> 'the' N\nN -> 'quiz' | /[a-z]+z/", "t.cfg") == Texts{"quiz"});
  CHECK(texts_with_two_cuts("S -> /x|xy/ | /[a-z]y/", "t.cfg") == Texts{"xy"});
  CHECK(texts_with_two_cuts("S -> 'a' /[a-z]+/", "t.cfg").empty());
}

TEST_CASE("tokens overlap in a few texts only") {
  CHECK(texts_with_two_cuts("S -> /[0-9]+/ | /[0-9a-f]{8}/") == Texts{"11111111"});
  CHECK(texts_with_two_cuts("S -> /[a-q]{3}/ | /[q-z]+/") == Texts{"qqq"});
  CHECK(texts_with_two_cuts("S -> /[a-q]/ /[0-7]/ | /[q-z]/ /[7-9]/") == Texts{"q7"});
  CHECK(texts_with_two_cuts("s ::= A | B\n@terminals\nA ::= [a-z]+ - [a-pr-z]+\nB ::= [p-r] [p-r]") == Texts{"pq"});
  CHECK(texts_with_two_cuts("S -> /\\p{Greek}/ | /[\\u03d0-\\u03d1]/") == Texts{"\u03d0"});
  CHECK(texts_with_two_cuts("S -> /[a-p]{3}/ | /[q-z]+/").empty());
}

TEST_CASE("tokens overlap in rules that are far apart") {
  CHECK(texts_with_two_cuts("S -> '(' A | '(' B\nA -> 'k' | 'l' | 'm' | C\nB -> 'n' | 'o' | D\nC -> 'p' | "
                            "/[0-7]{5}/\nD -> 'r' | /[7-9]+/") == Texts{"(77777"});
}

TEST_CASE("one token overlaps several in a row") {
  CHECK(texts_with_two_cuts("// @lexer dynamic\nstart: HEX | N \"f\"\nHEX: /[0-9a-f]{6}/\nN: /[0-9]+/", "t.lark") ==
        Texts{"11111f"});
}

TEST_CASE("a token overlaps what is ignored") {
  CHECK(texts_with_two_cuts("// @lexer dynamic\nstart: \"x\" TAG?\nTAG: /#[a-q]/\n%ignore /#[q-z]/", "t.lark") ==
        Texts{"x#q"});
}

/// Whether two of its trees have different tokens. The grammars below are unambiguous for any one cut.
bool has_two_cuts(const Language& language, const std::string& text) {
  const std::string count = parses(language, text);
  return count != "0" && count != "1";
}

TEST_CASE("a grammar of random patterns is found out if a short text has two cuts") {
  const TokenParts parts{{"a", "q", "z", "[a-q]", "[q-z]", "[a-z]"}, {"+", "{2}"}, "(?:", ""};
  const Texts texts = all_texts({"a", "q", "z"}, 5);
  std::mt19937 random(6);
  size_t ambiguous_count = 0;
  for (int round = 0; round < 500; ++round) {
    std::string grammar = "// @lexer dynamic\nstart: A B | C D\n";
    for (const char name : {'A', 'B', 'C', 'D'})
      grammar += fmt::format("{}: /{}/\n", name, random_definition(parts, random, 1));
    const auto language = load(grammar, "t.lark");
    if (std::ranges::none_of(texts, [&](const std::string& text) { return has_two_cuts(*language, text); })) continue;
    ++ambiguous_count;
    CHECK_MESSAGE(!texts_with_two_cuts(grammar, "t.lark").empty(), grammar);
  }
  CHECK(ambiguous_count > 50);
}

TEST_CASE("two random patterns are found to overlap just when a short text matches both") {
  const TokenParts parts{{"a", "b", "c", "[ab]", "[bc]"}, {"+", "{2}"}, "(?:", ""};
  const Texts texts = all_texts({"a", "b", "c"}, 4);
  std::mt19937 random(4);
  size_t overlap_count = 0;
  for (int round = 0; round < 100; ++round) {
    const std::string first = random_definition(parts, random, 2);
    const std::string grammar = fmt::format("S -> /{}/ | /(?:{})/", first, random_definition(parts, random, 2));
    const auto language = load(grammar, "t.cfg");
    const bool overlaps =
        std::ranges::any_of(texts, [&](const std::string& text) { return parses(*language, text) == "2"; });
    overlap_count += overlaps ? 1 : 0;
    if (texts_with_two_cuts(grammar, "t.cfg").empty() == overlaps) FAIL(grammar);
  }
  CHECK(overlap_count > 5);
}

LexerComparison compared(const Language& one, const Language& other) {
  StepBudget budget(5'000'000);
  return compare_lexers({one, one.grammar().start}, {other, other.grammar().start}, pair_terminals(one, other), budget);
}

/// "alike", or else the first telling text.
std::string lexers_of(const std::string& one, const std::string& other, const std::string& path) {
  const std::string head = path == "T.g4" ? "grammar T; s: .*; " : path == "t.lark" ? "// @lexer basic\n" : "";
  const LexerComparison comparison = compared(*load(head + one, path), *load(head + other, path));
  return comparison.are_alike ? "alike" : comparison.texts.empty() ? "" : comparison.texts[0].text;
}

TEST_CASE("two lexers are alike if tokens are respelled, renamed, or moved past those that they do not overlap") {
  CHECK(lexers_of("N: [0-9]+; W: [a-z];", "W: 'a'..'m' | [n-z]; N: D D*; fragment D: [0-9];", "T.g4") == "alike");
  CHECK(lexers_of("N: [0-9]+ 'x' -> skip;", "M: [0-9]+ 'x' -> skip;", "T.g4") == "alike");
  CHECK(lexers_of("A: [ab]; B: 'b';", "A: [ab];", "T.g4") == "alike");
  CHECK(lexers_of("start: A B\nA: /a(?!b)/\nB: /b/", "start: Z B\nZ: /a(?!b)/\nB: /b/", "t.lark") == "alike");
}

TEST_CASE("two lexers that differ give a text that shows it") {
  CHECK(lexers_of("N: [0-9]+;", "N: [0-9] [0-9]? [0-9]?;", "T.g4") == "1111");
  CHECK(lexers_of("A: [a-q]; B: [q-z];", "B: [q-z]; A: [a-q];", "T.g4") == "q");
  CHECK(lexers_of("A: 'a' -> skip;", "A: 'a';", "T.g4") == "a");
  CHECK(lexers_of("start: A B\nA: /[a-c]/\nB: /[c-e]/", "start: Z B\nZ: /[a-c]/\nB: /[c-e]/", "t.lark") == "c");
  CHECK(lexers_of("start: \"x\"\n%ignore /#.*/", "start: \"x\"", "t.lark") == "#");
  CHECK(lexers_of("start: A B | u\nu: u C\nA: \"a\"\nB: \"b\"\nC: \"ab\"",
                  "start: A B\nu: u C\nA: \"a\"\nB: \"b\"\nC: \"ab\"", "t.lark") == "ab");
  CHECK(lexers_of("S -> a b\nU -> ab", "S -> a b", "t.g") == "ab");
}

TEST_CASE("in texts of token names, terminals pair by name before they pair by alias") {
  const auto before = load("%token N \"n\"\n%%\ns: N | 'x' \"n\";", "t.y");
  const auto after = load("%token N\n%%\ns: N | 'x' \"n\";", "t.y");
  const TerminalPairing pairing = pair_terminals(*before, *after);
  for (const SymbolId terminal : before->grammar().terminals()) {
    CHECK(after->grammar().symbol(pairing.old_to_new[terminal]).name == before->grammar().symbol(terminal).name);
  }
}

TEST_CASE("random lexers that are called alike cut all short texts alike") {
  const Texts texts = all_texts({"a", "b", "c"}, 4);
  std::mt19937 random(5);
  size_t alike_count = 0;
  for (int round = 0; round < 200; ++round) {
    const bool is_lark = round % 2 == 0;
    const TokenParts parts = is_lark ? TokenParts{{"\"a\"", "\"b\"", "\"c\"", "/a/", "/[ab]/"}, {"+"}}
                                     : TokenParts{{"'a'", "'b'", "'c'", "[ab]"}, {"+", "+?"}};
    const auto definition = [&](char name) {
      const std::string body = random_definition(parts, random, 1);
      return fmt::format("{}{}: {}{}\n", name, is_lark && random() % 3 == 0 ? ".2" : "", body, is_lark ? "" : ";");
    };
    Texts rules{definition('A'), definition('B'), definition('C')};
    const auto language = [&] {
      return is_lark ? load(fmt::format("// @lexer basic\nstart: A B C\n{}", fmt::join(rules, "")), "t.lark")
                     : load(fmt::format("grammar T; s: A B C;\n{}", fmt::join(rules, "")), "T.g4");
    };
    const auto before = language();
    if (random() % 2 == 0) rules[0] = definition('A');
    std::swap(rules[0], rules[random() % 3]);
    const auto after = language();
    if (!compared(*before, *after).are_alike) continue;
    ++alike_count;
    const TerminalPairing pairing = pair_terminals(*before, *after);
    for (const std::string& text : texts) {
      auto cut = std::get<TokenStream>(before->lexer().read(text, before->grammar().start, {})).tokens;
      for (Token& token : cut) token.terminal = pairing.old_to_new[token.terminal];
      if (cut != std::get<TokenStream>(after->lexer().read(text, after->grammar().start, {})).tokens) {
        FAIL(std::string(before->file().text()), std::string(after->file().text()), text);
      }
    }
  }
  CHECK(alike_count > 50);
}

}  // namespace
}  // namespace earley::testing
