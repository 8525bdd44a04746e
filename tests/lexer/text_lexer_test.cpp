#include <doctest/doctest.h>

#include "tests/lexer/lexing.h"

using namespace earley;
using namespace earley::testing;

TEST_CASE("text: a word that is no terminal is split, into ready tokens where there is one way") {
  const auto language = load("E -> E + E | ( E ) | n");
  CHECK(lexed(*language, "(n+n) +\tn\r\n") == "( n + n ) + n");
  CHECK(lexed(*language, "\xEF\xBB\xBFn") == "n");
  CHECK(lexed(*language, "n+x") == "n + !");
  CHECK(lexed(*language, "n \xFF") == "!");
}

TEST_CASE("text: a word that is a terminal is taken whole, and any other in every way") {
  const auto language = load("S -> X | S X\nX -> a | b | ab");
  CHECK(parses(*language, "ab") == "1");
  CHECK(parses(*language, "abab") == "4");
  CHECK(parses(*language, "ab aab") == "2");
}

TEST_CASE("text: a terminal takes a whole word only where it can come") {
  const auto sums = load(R"(E -> E "+" T | T
T -> /[0-9]+/ | "\"" /[^"]+/ "\"")");
  CHECK(parses(*sums, "1+2") == "1");
  CHECK(parses(*sums, R"(1+2 + "3+4"+5)") == "1");
  const auto letters = load("S -> a b c ab | ab a b a b");
  CHECK(parses(*letters, "a b c ab") == "1");
  CHECK(parses(*letters, "ab ab ab") == "1");
  CHECK(parses(*letters, "ab c ab") == "0");
  CHECK(parses(*load("S -> '(' '-' N ')' | N '-1'\nN -> '1'"), "( -1 )") == "1");
  // The grammar has no `=` after a `<`, so there is nothing to ask the parser.
  CHECK(lexed(*load("S -> n '<' n | n '<=' n | n '=' n\nn -> 'n'"), "n <= n") == "'n' '<=' 'n'");
}

TEST_CASE("text: regexes, which may hold blanks") {
  const auto language = load(R"(S -> 'say' /"[^"]*"/ | /[a-z]+/ '=' /\d+/)");
  CHECK(parses(*language, R"(say "a b")") == "1");
  CHECK(parses(*language, "say=12") == "1");
  CHECK(parses(*language, "x = 1 2") == "0");
}

TEST_CASE("text: blanks that a rule spells out are not skipped") {
  const auto spaced = load("<s> ::= 'a' ' ' 'b'");
  CHECK(parses(*spaced, "a b") == "1");
  CHECK(parses(*spaced, "a b\r\n") == "1");
  CHECK(parses(*spaced, "a  b") == "0");
  CHECK(parses(*spaced, "ab") == "0");
  CHECK(parses(*load("s ::= 'a' [#x20#x9]+ 'b'"), "a \tb") == "1");
  const auto lines = load(R"(S -> ('a' 'b' '\n')+)");
  CHECK(parses(*lines, "a b\r\n ab\n") == "1");
  CHECK(parses(*lines, "a\nb\n") == "0");
}

TEST_CASE("text: a token takes the longest match and has one tree") {
  const auto language = load(
      "s ::= (INT | REAL | WORD | '.')*\n@terminals\nINT ::= [0-9]* [0-9]*  [0-9]\nREAL ::= INT ('.' | '.' INT)\n"
      "WORD ::= [a-z]+ - ('if' | 'iff')\nUNUSED ::= '1 2'");
  CHECK(lexed(*language, "123 1.5. 1 2 ifs") == "INT REAL '.' INT INT WORD");
  CHECK(lexed(*language, "if") == "WORD WORD");
  CHECK(parses(*language, "123") == "1");
}

TEST_CASE("text: tokens may be recursive, and @pass takes the place of blanks") {
  const auto language =
      load("s ::= N+\n@terminals\nN ::= D | N D\nD ::= [0-9é]\nNOTE ::= '(' (NOTE | [^()])* ')'\n@pass '_' | NOTE");
  CHECK(lexed(*language, "1é2_3(a(b)c)4") == "N N N");
  CHECK(lexed(*language, "1 2") == "N !");
  CHECK(parses(*language, "1" + std::string(500, '(') + std::string(500, ')')) == "1");
  CHECK(parses(*load("s ::= A\n@terminals\nA ::= B 'x' | 'y'\nB ::= A"), "yx") == "limit");
}

TEST_CASE("words: cuts at blanks only, and is the default for NLTK's files") {
  const auto language = load("S -> 'a' 'b' | /c|cd/", "toy.cfg");
  CHECK(language->lexer_kind() == bnf::kWords);
  CHECK(lexed(*language, " a\nb ") == "'a' 'b'");
  CHECK(lexed(*language, "ab") == "!");
  CHECK(lexed(*language, "cd") == "/c|cd/");
}

TEST_CASE("tokens: names, aliases and literals") {
  const auto language = load("%token NUM \"a number\" LE \"<=\"\n%%\ns: NUM LE '+' '\\n';", "test.y");
  CHECK(lexed(*language, R"(NUM "a number" <= "<=" LE + '+' "+" '\n' EOF)") == R"(NUM NUM LE LE LE '+' '+' '+' '\n')");
  CHECK(lexed(*language, "NUM+") == "!");
  CHECK(lexed(*language, "NUM EOF NUM") == "NUM !");
  CHECK(spelled(*language, R"(NUM LE '+' '\n')") == R"(NUM LE + '\n')");
}

TEST_CASE("a no-break or other wide blank parts words, unless a terminal takes it") {
  const auto letters = load("S -> X | S X\nX -> a | b | ab");
  CHECK(parses(*letters, "\u00A0ab\u2009ab\u3000") == "1");
  CHECK(lexed(*letters, "a\u00A0\u00A0b", bnf::kWords) == "a b");
  CHECK(lexed(*letters, "\u00A0a\u202Fb EOF\u00A0", kTokenNames) == "a b");
  const auto spelled_out = load("S -> 'New\u00A0York' 'New' 'York' | '\u00A0'");
  for (const LexerKind kind : {bnf::kText, bnf::kWords, kTokenNames}) {
    CHECK(parses(*spelled_out, "New\u00A0York New York", kind) == "1");
    CHECK(parses(*spelled_out, "\u00A0", kind) == "1");
  }
  CHECK(parses(*load("s ::= 'a' [#xA0] 'b'"), "a\u00A0b") == "1");
  CHECK(parses(*load("<s> ::= 'a' ' ' 'b'"), "a\u00A0b") == "0");
}

TEST_CASE("a regex that backtracks without end is given up") {
  CHECK(parses(*load("S -> /(a+)+(b|c)\\1/"), std::string(60, 'a')) == "limit");
}

TEST_CASE("a token that reads to the end in vain, from each place, is given up") {
  const auto language = load("s ::= (A | B)*\n@terminals\nA ::= [a]* [b]\nB ::= [a]");
  CHECK(parses(*language, std::string(1000, 'a')) == "1");
  CHECK(parses(*language, std::string(100'000, 'a')) == "limit");
}

TEST_CASE("a token may be a megabyte long") {
  CHECK(parses(*load(R"(S -> /"(?:[^"\\]|\\.)*"/)"), '"' + std::string(1'000'000, 'a') + '"') == "1");
}

TEST_CASE("spelling: plain examples, with the separator that the lexer skips") {
  CHECK(spelled(*load("E -> E '+' E | /[0-9]+/"), "/[0-9]+/ + /[0-9]+/") == "1 + 2");
  CHECK(spelled(*load("<s> ::= 'a' 'b' ' '"), "a b ' '") == "ab ");
  CHECK(spelled(*load("s ::= Q W\n@terminals\nQ ::= '\"' [^\"]* '\"'\nW ::= [a-z]+ - 'a'"), "Q W") == "\"a\" b");
  CHECK(spelled(*load("S -> 'New York'", "a.cfg"), "'New York'") == "none");
}
