#include "engine/analysis/token_notes.h"

#include <doctest/doctest.h>

#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

TokenNotes notes_on(const std::shared_ptr<const Language>& language, std::string_view text) {
  const Parse parse = TextParser(*language).parse(text);
  REQUIRE(parse.outcome == Parse::Outcome::Rejected);
  return explain_tokens(*language, text, {}, parse.rejection);
}

std::string antlr_says(const std::string& rules, std::string_view text) {
  return notes_on(load("grammar T;\n" + rules + " GAP: ' ' -> skip;", "T.g4"), text).sentences;
}

std::string lark_says(const std::string& rules, std::string_view text) {
  return notes_on(load(rules + "\n%ignore \" \"", "t.lark"), text).sentences;
}

TEST_CASE("a rejection says why the failing token won") {
  CHECK(antlr_says("s: OPEN WORD; WORD: [a-z]+; OPEN: 'open';", "open door") ==
        "`open` was lexed as `WORD`, not as `OPEN`: `WORD` comes first, and the first rule wins a tie.");
  CHECK(antlr_says("s: 'v' '42' PAIR; PAIR: [0-9] [0-9];", "v 42 42") ==
        "`42` was lexed as '42', not as `PAIR`: a literal in a parser rule is a token of its own, and comes before all "
        "the lexer's rules.");
  CHECK(antlr_says("s: N '-' N; N: '-'? [0-9]+;", "7-3") ==
        "`-3` was lexed as `N`, rather than `-` as '-': the longest match wins.");
}

TEST_CASE("a rejection links to both tokens") {
  const auto language = load("grammar T;\ns: B;\nA: [ab];\nB: 'b';", "T.g4");
  std::vector<std::string> places;
  for (const RelatedLocation& link : notes_on(language, "b").related)
    places.emplace_back(language->syntax().text_at(link.where));
  CHECK(places == std::vector<std::string>{"A", "B"});
}

TEST_CASE("a rejection blames no token that would not have helped") {
  CHECK(antlr_says("s: 'if' N; N: [0-9]+; ID: [a-z]+;", "iffy") == "`iffy` was lexed as `ID`.");
  CHECK(antlr_says("s: ID '=' ID | 'let' ID; ID: [a-z]+;", "let x =") == "");
  CHECK(antlr_says("s: ID ID; ID: [a-z]+;", "a") == "");
  CHECK(antlr_says("s: ID ID; ID: [a-z]+;", "a ?") == "");
}

TEST_CASE("a rejection finds damage that was done earlier") {
  CHECK(antlr_says("s: ID '=' ID | 'let' ID; ID: [a-z]+;", "let = x")
            .starts_with("Before that, `let` was lexed as 'let', not as `ID`"));
  CHECK(antlr_says("s: A B B ';' | K B B '!'; A: [a-z]; K: 'k'; B: [0-9];", "k 1 2 !")
            .starts_with("Before that, `k` was lexed as `A`, not as `K`"));
  CHECK(antlr_says("s: '[' WORD ']' | '[' TEXT '!'; WORD: [a-z]+; TEXT: ~[[ !]+;", "[a]") ==
        "`a]` was lexed as `TEXT`, rather than `a` as `WORD`: the longest match wins.");
}

TEST_CASE("a rejection names a token that was skipped, retyped or in another mode") {
  CHECK(antlr_says("s: OP | NOTE; OP: [a-z]+; NOTE: '#' [a-z]* -> skip;", "#note") ==
        "`#note` was lexed as `NOTE`, which is skipped.");
  CHECK(antlr_says("s: A; A: 'a' -> type(B); B: 'b';", "a") == "`a` was lexed as `A`, which is turned into `B`.");
  const auto modes = load("parser grammar P; options { tokenVocab = L; } s: N (NAME | CLOSE);", "P.g4",
                          {{"L.g4", "lexer grammar L; N: [0-9]; TEXT: [a-z]+; mode TAG; NAME: [a-z]+; CLOSE: '>';"}});
  CHECK(notes_on(modes, "1a").sentences ==
        "`a` was lexed as `TEXT`, not as `NAME`: `NAME` belongs to the mode `TAG`, and the lexer is in `DEFAULT_MODE` "
        "here.");
  CHECK(notes_on(modes, "1>").sentences ==
        "`>` would be `CLOSE`, but `CLOSE` belongs to the mode `TAG`, and the lexer is in `DEFAULT_MODE` here.");
}

TEST_CASE("a rejection under Lark gives the step of its order that decided") {
  const std::string call = "start: VAR | FUNC \"(\" start \")\"\n";
  CHECK(lark_says(call + "VAR: /[a-z]+/\nFUNC: /[a-z]+/", "f(x)") ==
        "Before that, `x` was lexed as `FUNC`, not as `VAR`: at equal priority, width and pattern length, Lark tries "
        "terminals in the order of their names.");
  CHECK(lark_says(call + "VAR: /[a-z]+/\nFUNC.2: /[a-z]+/", "x")
            .ends_with("the higher priority first, here 2 against 0."));
  CHECK(lark_says(call + "VAR: /[a-z]/\nFUNC: /[a-z]+/", "x").ends_with("that can match the longer text."));
  CHECK(lark_says(call + "VAR: /[a-z]+/\nFUNC: /[a-z_]+/", "x").ends_with("whose pattern is written longer."));
  CHECK(
      lark_says("start: \"let\" NAME | NAME \"=\"\nNAME: /[a-z]+/", "let =").ends_with("that matches just its text."));
  CHECK(lark_says("start: \"if\" NAME | NAME \"=\"\nNAME: /[a-z]+/", "ifx").ends_with("all of the pattern's match."));
  CHECK(lark_says("start: \"a\" NOTE\nNOTE: /#.*/\n%ignore NOTE", "a #b") ==
        "`#b` was lexed as `NOTE`, which is ignored.");
  CHECK(lark_says("start: NAME \"=\" N\nNAME: /[a-z]+/\nN: /[0-9]+/", "a = b") == "`b` was lexed as `NAME`.");
}

TEST_CASE("a rejection under `text` names the longest match or the whole word") {
  CHECK(notes_on(load("s ::= N '-' N\n@terminals\nN ::= '-'? [0-9]+"), "7-3").sentences ==
        "`-3` was lexed as `N`, rather than `-` as '-': where a token matches, the longest match wins.");
  CHECK(notes_on(load("S -> a b | ab c"), "ab").sentences ==
        "`ab` was lexed as `ab`, rather than `a` as `a`: a word that is a terminal is taken whole.");
}

}  // namespace
}  // namespace earley::testing
