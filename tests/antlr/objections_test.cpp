#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <set>

#include "tests/support/fixtures.h"
#include "tests/support/views.h"

namespace earley::testing {
namespace {

using OtherFiles = std::map<std::string, std::string>;

std::vector<Diagnostic> findings_of(const Language& language) {
  std::vector<Diagnostic> all = language.diagnostics();
  for (const Diagnostic& later : language.tool().build({}).diagnostics) all.push_back(later);
  return all;
}

/// ANTLR's numbers in the `tool-error`s.
std::set<int> error_numbers(const std::string& text, const std::string& path = "T.g4", const OtherFiles& files = {}) {
  const auto language = load(text, path, files);
  std::set<int> numbers;
  for (const Diagnostic& found : findings_of(*language)) {
    if (found.code == "tool-error") numbers.insert(std::stoi(found.message.substr(found.message.rfind(" error ") + 7)));
  }
  CHECK(language->tool().build({}).builds == (numbers.empty() ? Answer::Yes : Answer::No));
  return numbers;
}

/// Zero is for a grammar that builds.
void check_numbers(const std::string& header, const std::string& path,
                   std::initializer_list<std::pair<int, std::string>> cases) {
  for (const auto& entry : cases) {
    INFO(entry.second);
    CHECK(error_numbers(header + entry.second, path) == (entry.first == 0 ? std::set<int>() : std::set{entry.first}));
  }
}

/// After the first fix of the first finding that has one.
std::string mended(std::string text, const std::string& path = "T.g4", const OtherFiles& files = {}) {
  for (const Diagnostic& found : findings_of(*load(text, path, files))) {
    if (found.fixes.empty()) continue;
    std::vector<TextEdit> edits = found.fixes[0].edits;
    std::ranges::sort(edits, std::greater());
    for (const TextEdit& edit : edits) text.replace(edit.where.span.begin, edit.where.span.size(), edit.text);
    break;
  }
  return text;
}

Strings texts_with_code(const std::string& rules, std::string_view code) {
  const auto language = load("grammar T;\n" + rules, "T.g4");
  Strings texts;
  for (const Diagnostic& found : findings_of(*language)) {
    if (found.code == code) texts.emplace_back(language->syntax().text_at(found.where));
  }
  return texts;
}

TEST_CASE("ANTLR 4 refuses syntax that we can read") {
  check_numbers("grammar T; ", "T.g4",
                {{50, "s: mode; mode: 'a';"},
                 {50, "s: options ; options: 'a';"},
                 {0, "s: options; options: 'a';"},
                 {50, "s: _a; _a: 'a';"},
                 {50, "s: 'a'; options { language = Java; }"},
                 {50, "s: 'a'+*;"},
                 {50, "s: ~t; t: 'a';"},
                 {50, "s: 'a' # A 'b';"},
                 {50, "s: A; A: x='a';"},
                 {50, "s: A[1]; A: 'a';"},
                 {50, "s: A; A @init { }: 'a';"},
                 {50, "s locals [int a] returns [int b]: 'a';"},
                 {50, "fragment s: 'a';"},
                 {50, "tokens { A; B; } s: A;"},
                 {50, "s: 'a' { it's };"},
                 {50, "s: 'a'^ 'b'! 'c'!;"},
                 {54, "tokens { A } tokens { B } s: A;"},
                 {144, "s: A; A: ~'ab';"},
                 {144, "s: A; A: 'a'..'😀';"},
                 {156, R"(s: '\"';)"},
                 {156, R"(s: A; A: [\.];)"},
                 {156, R"(s: '\u{1F600}\u{1F601}';)"},
                 {183, "s: A; A: ~B; B: 'b';"}});
}

TEST_CASE("ANTLR 4 refuses a grammar's wrong parts and missing names") {
  check_numbers("", "T.g4",
                {{8, "grammar U; s: 'a';"},
                 {31, "grammar T; options { language = C; } s: 'a';"},
                 {52, "parser grammar T; s: A; A: 'a';"},
                 {53, "lexer grammar T; A: 'a'; s: A;"},
                 {56, "grammar T; s: t;"},
                 {56, "grammar T; s: A; A: B;"},
                 {0, "grammar T; s: A;"},
                 {60, "grammar T; tokens { a } s: 'a';"},
                 {94, "grammar T; @header { } @lexer::header { } s: 'a';"},
                 {0, "grammar T; @parser::header { } @lexer::header { } s: 'a';"},
                 {99, "grammar T; A: 'a';"},
                 {126, "parser grammar T; s: 'a';"},
                 {126, "grammar T; s: 'a'; A: 'a'; B: 'a';"},
                 {160, "grammar T; s: A; A: 'a' s;"}});
  CHECK(error_numbers("grammar U; s: 'a';", "Untitled-1").empty());
  CHECK(
      error_numbers("parser grammar T; import L; s: A;", "T.g4", {{"L.g4", "lexer grammar L; A: 'a';"}}).contains(111));
  CHECK(error_numbers("grammar T; import TLexer; s: A;", "T.g4", {{"TLexer.g4", "lexer grammar TLexer; A: 'a';"}}) ==
        std::set{113});
  CHECK(error_numbers("// @parser earley\ngrammar U; s: s* t;").empty());
}

TEST_CASE("ANTLR 4 refuses labels, parameters and attributes that clash or are missing") {
  check_numbers("grammar T; A: 'a'; t returns [int v]: A; ", "T.g4",
                {{57, "s: A { $u::v; };"},
                 {63, "s: A { $x; };"},
                 {63, "s: A { // $x\n };"},
                 {63, "s @after { $A; }: A;"},
                 {63, "s: x=A | t { $x; };"},
                 {0, R"(s returns [int n] @after { $x.text; }: x=A t ys+=A { $n = $t.v + $A.line + $ys; \$z; };)"},
                 {64, "s: u[1] { $u.p; }; u[int p]: A;"},
                 {65, "s: t { $t.w; };"},
                 {66, "s: A { $A.size; };"},
                 {67, "s: t { $t; };"},
                 {69, "s: t=A;"},
                 {70, "s: A=t;"},
                 {72, "s[int x]: x=A;"},
                 {73, "s returns [int x]: x=A;"},
                 {74, "s locals [int x]: x=A;"},
                 {75, "s: x=A | x=t;"},
                 {0, "s: x=A # One | x=t # Two;"},
                 {76, "s[int x] returns [x: int]: A;"},
                 {79, "s: u; u[int p]: A;"},
                 {80, "s: t[1];"},
                 {121, "s[<>]: A;"},
                 {122, "s: A # One | t;"},
                 {123, "s: A # One; u: A # One;"},
                 {124, "s: A # T;"},
                 {128, "B: 'b' { $text; };"},
                 {130, "s: x=(A t);"},
                 {0, "s: x=(A | 'b');"},
                 {135, "s: x+=A { $x = null; };"},
                 {136, "s returns [int t]: A;"},
                 {137, "s returns [int A]: A;"},
                 {138, "s[Map<int, int> t]: A;"},
                 {139, "s[int A]: A;"},
                 {140, "s locals [int t = 0]: A;"},
                 {141, "s locals [int A]: A;"},
                 {142, "s[int x] locals [int x]: A;"},
                 {143, "s returns [int x] locals [int x]: A;"}});
}

TEST_CASE("ANTLR 4 refuses wrong commands, modes and channels") {
  check_numbers(
      "lexer grammar T; ", "T.g4",
      {{133, "A: 'a' | 'b' -> skip;"},
       {145, "A: 'a'; mode M; fragment B: 'b';"},
       {149, "A: 'a' -> popmode;"},
       {159, "SKIP: 'a';"},
       {161, "channels { A } A: 'a';"},
       {162, "channels { M } A: 'a'; mode M; B: 'b';"},
       {170, "A: 'a'; mode A; B: 'b';"},
       {171, "A: 'a' -> type(MORE);"},
       {172, "channels { HIDDEN } A: 'a';"},
       {173, "A: 'a'; mode SKIP; B: 'b';"},
       {175, "A: 'a' -> type(F); fragment F: 'f';"},
       {176, "A: 'a' -> pushMode(M);"},
       {177, "A: 'a' -> channel(C);"},
       {0, "channels { C } tokens { X } A: 'a' -> type(X), channel(C), mode(M); mode M; B: 'b' -> channel(7);"}});
  check_numbers("", "T.g4",
                {{120, "grammar T; s: A; A: 'a'; mode M; B: 'b';"},
                 {163, "parser grammar T; channels { C } s: A;"},
                 {164, "grammar T; channels { C } s: 'a';"}});
}

TEST_CASE("ANTLR 4 refuses recursion and loops that read nothing") {
  check_numbers("grammar T; ", "T.g4",
                {{119, "s: t 'a' | 'b'; t: s;"},
                 {119, "s: 'c'? s 'a' | 'b';"},
                 {119, "s: (s) 'a' | 'b';"},
                 {119, "s: { } s 'a' | 'b';"},
                 {119, "s: A; A: A 'a' | 'b';"},
                 {0, "s: l=s 'a' s | s 'b' | 'c' s | 'd';"},
                 {147, "s: s 'a';"},
                 {148, "s: s 'a'? | 'b';"},
                 {153, "s: t+; t: u u; u: 'a' | ;"},
                 {153, "s: A; A: 'a' ('b'?)*;"},
                 {169, "s: s | 'a';"},
                 {186, "s: t+; t: ';' | EOF;"}});
  const auto language = load("grammar T; v: 'w' | a | b; a: v '('; b: v '.';", "T.g4");
  CHECK(language->tool().objections().at(0).message.find("`v → a → v` and `v → b → v`") != std::string::npos);
}

TEST_CASE("ANTLR 3 has errors of its own") {
  check_numbers("grammar T; ", "T.g",
                {{100, "s: 'a' /** here */ 'b';"},
                 {100, "tokens { A; } options { k = 1; } s: A;"},
                 {106, "s: t;"},
                 {114, "s: 'a' { $x; };"},
                 {117, "s: t { $t; }; t: 'a';"},
                 {119, "s: t='a'; t: 'b';"},
                 {127, "s: A A { $A.text; }; A: 'a';"},
                 {133, "options { fast = true; } s: 'a';"},
                 {135, "options { output = AST; } s: 'a' -> B;"},
                 {136, "options { output = AST; } s: 'a' -> t; t: 'b';"},
                 {137, "options { output = AST; } s: 'a' -> $x;"},
                 {146, "s: 'a' { x = 5 % 2; };"},
                 {149, "s: 'a' -> 'a';"},
                 {165, "options { output = AST; } s: 'a'^ -> 'a';"},
                 {201, "s: 'a' 'b' | t 'b'; t: 'a';"},
                 {201, "options { k = 1; } s: 'a' 'b' | 'a' 'c';"},
                 {204, "s: 'a' | 'b' | 'a';"},
                 {206, "s: t 'x' | '('+ 'y'; t: '(' t ')' | 'n';"},
                 {208, "s: ID IF; ID: 'a'..'z'+; IF: 'if';"},
                 {210, "s: s 'a' | 'b';"},
                 {211, "s: t 'x' | t 'y'; t: '(' t ')' | 'n';"},
                 {0, "s: (t 'x')=> t 'x' | t 'y'; t: '(' t ')' | 'n';"},
                 {0, "options { backtrack = true; } s: t 'x' | t 'y'; t: '(' t ')' | 'n';"},
                 {0, "s: 'a' s | ;"},
                 {0, "options { k = 1; } t: 'd' u; u: | . t | ('b')=> 'b';"},
                 {0, "s: 'a'* 'x' | 'a'* 'y';"}});
}

TEST_CASE("a clear mistake has a fix") {
  CHECK(mended("grammar U; s: 'a';") == "grammar T; s: 'a';");
  CHECK(mended("grammar T; A: 'a';") == "lexer grammar T; A: 'a';");
  CHECK(mended(R"(grammar T; s: '\"a\"';)") == R"(grammar T; s: '"a"';)");
  CHECK(mended("grammar T; tokens { A; B; } s: A;") == "grammar T; tokens { A, B } s: A;");
  CHECK(mended("lexer grammar T; W: ' ' | 'x' -> skip;") == "lexer grammar T; W: (' ' | 'x') -> skip;");
  CHECK(mended("grammar T; e: e '^'<assoc=right> e | 'n';") == "grammar T; e: <assoc=right> e '^' e | 'n';");
  CHECK(mended("grammar T;\noptions {\n  k = 2;\n  language = Go;\n}\ns: 'a';") ==
        "grammar T;\noptions {\n  language = Go;\n}\ns: 'a';");
  CHECK(mended("parser grammar GParser;\ns: A;", "GParser.g4", {{"GLexer.g4", "lexer grammar GLexer; A: 'a';"}}) ==
        "parser grammar GParser;\n\noptions { tokenVocab = GLexer; }\ns: A;");
}

TEST_CASE("what ANTLR 4 ignores has no effect") {
  const auto ignored = [](const std::string& rules) { return texts_with_code(rules, "no-effect"); };
  CHECK(ignored("e: <assoc=right> '-' e | <assoc=right> e '^' e | 'n';") == Strings{"<assoc=right>"});
  CHECK(ignored("s: (options { greedy = false; }: 'a')*;") == Strings{"greedy = false;"});
  CHECK(ignored("s: A; A: F -> skip, type(A); fragment F: 'f' -> more;") == Strings{"skip", "more"});
  CHECK(ignored("s: A; A options { caseInsensitive = false; }: 'a';") == Strings{"caseInsensitive = false;"});
  CHECK(ignored("s: {p}?<fail='no'> 'a';").empty());
}

TEST_CASE("an alternative is dead if earlier ones match all that it matches, or if it reads past EOF") {
  const auto dead = [](const std::string& rules) { return texts_with_code(rules, "dead-alternative"); };
  CHECK(dead("v: n | 'i'; n: 'i' | 'self';") == Strings{"'i'"});
  CHECK(dead("s: 'a' 'x' | 'b' 'x' | t 'x'; t: 'a' | 'b';") == Strings{"t 'x'"});
  CHECK(dead("s: ('a' | 'b')* | 'a'+ 'b'?;") == Strings{"'a'+ 'b'?"});
  CHECK(dead("e: e ('+' | '-') e | e '+' e | 'n';") == Strings{"e '+' e"});
  CHECK(dead("s: 'a' | 'b' | 'a';") == Strings{"'a'"});
  CHECK(dead("v: 'i' | n; n: 'i' | 'self';").empty());
  CHECK(dead("s: 'a' 'a'? | 'a'+;").empty());
  CHECK(dead("s: {p}? 'a' | 'a';").empty());
  CHECK(dead("// @ambiguous\ns: t | 'a'; t: 'a';").empty());
  CHECK(dead("s: g* EOF; g: 'h' | '{' s '}';") == Strings{"'{' s '}'"});
  CHECK(dead("s: t EOF; t: 'a' (';' | EOF) 'b'?;").empty());
}

}  // namespace
}  // namespace earley::testing
