#include <doctest/doctest.h>

#include "tests/support/fixtures.h"
#include "tests/support/views.h"

namespace earley::testing {
namespace {

TEST_CASE("all that ANTLR 4 allows around a rule is passed over, with exact places") {
  const auto language = load(R"(/** The grammar. */
grammar T;
options { language = Java; superClass = a.b.C; }
@parser::members { String s = "}"; }
list[int n] returns [List<X> all] throws A, b.C locals [int[] i] options { } @init { f(); }
  : xs+=item[$n] (',' item[0])*? EOF { g($item.text, $xs); } # Many  // note
  | {ready}?<fail='no'> ~(',' | N) . # Odd
  ;
  catch [Exception e] { } finally { }
item[int n]: ( : N);
N: [0-9];)",
                             "T.g4");
  const Syntax& syntax = language->syntax();
  const Rule& list = rule_named(syntax, "list");
  CHECK(complaints(*language).empty());
  CHECK(syntax.comments.size() == 2);
  CHECK(syntax.code.size() == 13);
  CHECK(mentioned(syntax) == Strings{"item"});
  CHECK(syntax.text_at(list.alternatives[0].where) ==
        "xs+=item[$n] (',' item[0])*? EOF { g($item.text, $xs); } # Many");
  CHECK(syntax.text_at(list.alternatives[0].items[0].where) == "item");
  CHECK(syntax.text_at(list.alternatives[0].items[1].where) == "(',' item[0])*?");
  CHECK(list.alternatives[0].items[1].lazy);
  CHECK(list.alternatives[1].label == "Odd");
  CHECK(syntax.text_at({kMainFile, list.definitions[0].whole}).ends_with("# Odd\n  ;"));
  CHECK(parses(*language, "1,2") == "1");
}

TEST_CASE("ANTLR 3's trees, rewrites, scopes and predicates are passed over, but their names are mentions") {
  const auto language = load(R"g(grammar T;
options { output = AST; k = *; }
tokens { CALL; N; }
scope Names { Set names; }
public call! scope { int depth; } scope Names;
  : (N '(')=> N '(' (a+=arg -> $a)* ')'<Node> -> {$call::depth > 0}? ^(CALL<Node>["|)"] N arg*) -> $call
  | {on}?=> mode -> {f($mode.tree)}
  ;
mode: 'm'! 'n'^?;
arg: N;
N: DIGIT[true]+;
fragment DIGIT[boolean b]: '0'..'9';)g",
                             "T.g");
  CHECK(complaints(*language).empty());
  CHECK(mentioned(language->syntax()) == Strings{"N", "N", "call", "CALL", "N", "arg", "call", "mode"});
  CHECK(parses(*language, "12(3)") == "1");
  CHECK(parses(*language, "m") == "1");
  CHECK(complaints(*load("grammar T;\noptions { output = template; }\ns: 's' -> template(x={$text}) <<;|>>;", "T.g"))
            .empty());
}

TEST_CASE("the content tells the version, whatever the extension") {
  CHECK(parses(*load("grammar T;\ns: ID;\nID: L [0-9]*;\nfragment L: 'a';", "T.g"), "a12") == "1");
  CHECK(parses(*load("grammar T;\ns: C^ C!;\nC: '<' .* '>';", "T.g4"), "<a><b>") == "1");
  CHECK(parses(*load("grammar T;\ns: C;\nC: '<' .* '>';", "T.g4"), "<a><b>") == "1");
  CHECK(parses(*load("grammar T;\ns: C;\nC: '<' .* '>';", "T.G4"), "<a><b>") == "1");
  CHECK(complaints(*load("grammar T;\ns: A^;\nA: [a] -> skip;", "T.g")) == Strings{"2:5 syntax"});
}

TEST_CASE("a tree grammar reads the brackets of its patterns as tokens") {
  const auto language = load("tree grammar W;\noptions { tokenVocab = T; }\ne: ^('+' e e) | N;", "W.g",
                             {{"T.g", "grammar T;\ns: N ('+'^ N)*;\nN: '0'..'9';"}});
  CHECK(complaints(*language).empty());
  CHECK(parses(*language, "^( + N ^( + N N ) )") == "1");
}

TEST_CASE("a parser grammar takes its tokens from its vocabulary") {
  const std::string parser = "parser grammar P;\noptions { tokenVocab = L; }\ns: ID '=' ID ';'?;";
  const auto split = load(parser, "g/P.g4", {{"g/L.g4", "lexer grammar L;\nID: [a-z]+;\nIS: '=' {on}?;"}});
  CHECK(complaints(*split) == Strings{"3:14 tool-error"});
  CHECK(split->syntax().imports[0].file == 1);
  CHECK(parses(*split, "a=b") == "1");
  CHECK(parses(*split, "ID IS ID", kTokenNames) == "1");

  const auto generated = load(parser, "P.g4", {{"L.tokens", "ID=1\nIS=2\nEND=3\n'='=2\n';'=3\n"}});
  CHECK(complaints(*generated).empty());
  CHECK(parses(*generated, "ID = ID END") == "1");

  CHECK(complaints(*load(parser, "P.g4")) == Strings{"2:24 import"});
}

TEST_CASE("an importer's rules override, and its tokens come first") {
  const auto language = load("grammar T;\nimport A, B;\ns: item+;\nitem: IF | ID ID;\nIF: 'if';", "T.g4",
                             {{"A.g4", "grammar A;\nimport C;\nitem: ID;\nID: [a-z]+;"},
                              {"B.g4", "lexer grammar B;\nimport C;\nWS: '_' -> skip;"},
                              {"C.g4", "lexer grammar C;\nWS: ' ' -> skip;"}});
  CHECK(complaints(*language).empty());
  CHECK(language->syntax().files.size() == 4);
  CHECK(parses(*language, "if a b") == "1");
  CHECK(parses(*language, "a") == "0");
  CHECK(parses(*language, "a_b") == "0");
}

TEST_CASE("a missing or circular import is reported at the import") {
  CHECK(complaints(*load("grammar T;\nimport Gone;\ns: A b;", "T.g4")) == Strings{"2:8 import"});
  const auto circle = load("grammar T;\nimport A;\ns: 'a';", "./T.g4", {{"A.g4", "grammar A;\n\nimport T;"}});
  CHECK(complaints(*circle) == Strings{"2:8 import"});
  CHECK(parses(*circle, "a") == "1");
}

TEST_CASE("imports are found in Maven's and Gradle's layouts") {
  const auto finds = [](const std::string& path, const std::string& imported) {
    return complaints(*load("grammar T;\nimport L;\ns: A;", path, {{imported, "lexer grammar L;\nA: 'a';"}})).empty();
  };
  CHECK(finds("/p/src/main/antlr4/com/x/T.g4", "/p/src/main/antlr4/imports/L.g4"));
  CHECK(finds("/p/src/main/antlr/com/T.g4", "/p/src/main/antlr/L.g4"));
  CHECK(finds("T.g4", "../../../../src/main/antlr4/imports/L.g4"));
  CHECK(!finds("/p/grammars/x/T.g4", "/p/grammars/imports/L.g4"));
}

TEST_CASE("only the importer's options count") {
  const std::string lexer = "lexer grammar L;\noptions { caseInsensitive = true; }\nIF: 'if';";
  const auto ignored = load("grammar T;\nimport L;\ns: IF;", "T.g4", {{"L.g4", lexer}});
  CHECK(complaints(*ignored) == Strings{"2:8 no-effect"});
  CHECK(parses(*ignored, "IF") == "0");
  const std::string importer = "grammar T;\noptions { caseInsensitive = true; }\nimport L;\ns: IF;";
  CHECK(parses(*load(importer, "T.g4", {{"L.g4", "lexer grammar L;\nIF: 'if';"}}), "IF") == "1");
}

TEST_CASE("a set takes every Unicode property that ANTLR knows, and no other") {
  const auto matches = [](const std::string& set, std::string_view text) {
    return parses(*load("grammar T;\ns: A;\nA: [" + set + "]+;", "T.g4"), text) == "1";
  };
  CHECK(matches("\\p{InBasic_Latin}", "a~"));
  CHECK(!matches("\\p{InBasic_Latin}", "é"));
  CHECK(matches("\\P{InBasic_Latin}", "é😀"));
  CHECK(matches("\\p{Alnum}\\p{Blank}", "é7\t"));
  CHECK(!matches("\\p{XDigit}", "g"));
  CHECK(matches("\\p{Grapheme_Cluster_Break=Regional-Indicator}", "🇩🇪"));
  CHECK(complaints(*load("grammar T;\ns: A;\nA: [\\p{Klingon}];", "T.g4")) == Strings{"3:4 syntax"});
}

TEST_CASE("a literal that ANTLR does not take for a token's is a token of its own") {
  CHECK(parses(*load("grammar T;\ns: A 'a';\nA: 'a';", "T.g4"), "aa") == "1");
  CHECK(parses(*load("grammar T;\ns: A '\\u0061';\nA: 'a';", "T.g4"), "aa") == "0");
}

TEST_CASE("a wildcard in a tree grammar matches a subtree") {
  const auto language = load("tree grammar W;\ne: ^(A . B);", "W.g");
  CHECK(parses(*language, "^( A B B )") == "1");
  CHECK(parses(*language, "^( A ^( A B ^( B A ) ) B )") == "1");
  CHECK(parses(*language, "^( A ) B )") == "0");
}

TEST_CASE("imported grammars may import each other") {
  const auto language = load("grammar T;\nimport A;\ns: a;", "T.g4",
                             {{"A.g4", "grammar A;\nimport B;\na: b;"}, {"B.g4", "grammar B;\nimport A;\nb: 'b' a?;"}});
  REQUIRE(language->syntax().diagnostics.size() == 1);
  CHECK(language->syntax().diagnostics[0].severity == Severity::Information);
  CHECK(parses(*language, "bb") == "1");
}

TEST_CASE("each mistake gets one error, and the next rule still works") {
  const auto check = [](const std::string& text, const std::string& expected) {
    INFO(text);
    const auto language = load("grammar T;\n" + text + "\ngood\n  : 'g';\nWS: [ ] -> skip;", "T.g4");
    CHECK(complaints(*language) == Strings{expected});
    CHECK(grouping(*language, " g", {.start = language->grammar().find_rule("good")}) == "g");
  };
  check("s: 'a'", "2:7 syntax");
  check("s: ('a' | 'b'", "2:4 syntax");
  check("s: 'a' );", "2:8 syntax");
  check("s: 'a;", "2:4 syntax");
  check("s: '';", "2:4 syntax");
  check("s: \"a\";", "2:4 syntax");
  check("s: [a-z];", "2:4 syntax");
  check("s: 'a' { switch (x) {\n    default: f(); };", "2:8 syntax");
  check("s: 'a'..'z';", "2:7 syntax");
  check("s: x= ;", "2:7 syntax");
  check("s 'a';", "2:3 syntax");
  check("s", "2:2 syntax");
  check("s: 'a';\ns: 'b';", "3:1 syntax");
  check("options { a = ; }", "2:15 syntax");
  check("options { a = b; // c", "2:17 syntax");
  check("A: [a-z;", "2:4 syntax");
  check("A: [z-a];", "2:4 syntax");
  check("A: '\\q';", "2:4 syntax");
  check("A: '\\u12';", "2:4 syntax");
  check("A: 'ab'..'c';", "2:4 syntax");
  check("A: '\xFF';", "2:5 syntax");
  check("A: 'a' -> drop;", "2:11 syntax");
  check("A: ('a' -> skip);", "2:9 syntax");
  check("s: " + std::string(100'000, '('), "2:205 limit");
  check("A: " + std::string(100'000, '~'), "2:205 limit");
}

TEST_CASE("a missing header is one error, but a new file has none") {
  CHECK(complaints(*load("// A grammar to come.\n", "T.g4")).empty());
  CHECK(complaints(*load("s: 'a';\nt: s;", "T.g4")) == Strings{"1:1 syntax"});
  CHECK(complaints(*load("/* A licence\n that is cut short", "T.g4")) == Strings{"1:1 syntax"});
}

TEST_CASE("a BOM, CRLF, tabs and non-ASCII names change nothing") {
  const auto language = load("\xEF\xBB\xBFgrammar T;\r\n// c\r\nübung\r\n\t: ÜBER+\r\n\t;\r\nÜBER:\t'ü';", "T.g4");
  CHECK(complaints(*language).empty());
  CHECK(parses(*language, "üü") == "1");
}

}  // namespace
}  // namespace earley::testing
