#include <doctest/doctest.h>

#include "engine/syntax/cursor.h"
#include "engine/text/limits.h"
#include "tests/notation/outline.h"

using namespace earley;
using namespace earley::testing;

namespace {

Syntax read_text(std::string_view text, const std::string& path, const Notation* previous = nullptr) {
  return read_grammar(std::make_shared<const SourceFile>(path, std::string(text)), {.previous = previous});
}

std::string told(std::string_view text, const std::string& path = "test.g") {
  const Syntax syntax = read_text(text, path);
  if (syntax.notation == notation_named("other") || syntax.notation == notation_named("none")) {
    CHECK(syntax.rules.empty());
    REQUIRE(syntax.diagnostics.size() == 1);
    CHECK(syntax.diagnostics[0].severity == Severity::Information);
  }
  return std::string(syntax.notation->name);
}

}  // namespace

TEST_CASE("detection: the content tells the notation") {
  CHECK(told("S -> a S | b") == "bnf");
  CHECK(told("%%\nE -> E '+' E | 'n' ;") == "bnf");
  CHECK(told("expr: expr '+' expr | 'n';") == "bnf");
  CHECK(told("expr: expr + term | term\nterm: id") == "bnf");
  CHECK(told("S: \"a\" S | \"b\"") == "bnf");
  CHECK(told("Expr: Expr \"+\" Expr | \"n\"") == "bnf");
  CHECK(told("digit = \"0\" | \"1\";") == "bnf");
  CHECK(told("l = { 'a' } ;\nm = 'c' { 'b' } ;") == "bnf");
  CHECK(told("expr: expr \"+\" expr | /[0-9]+/") == "lark");
  CHECK(told("start: WORD\n%import common.WORD") == "lark");
  CHECK(told("/* c */ grammar G;\ns: 'a';") == "antlr");
  CHECK(told("%token A\n%%\ns: A;") == "yacc");
  CHECK(told("%%\ns: 'a' { f(); } ;") == "yacc");
  CHECK(told("grammar: rule+\nrule: \"r\"") == "lark");
}

TEST_CASE("detection: nearley and ABNF are told from the BNF that they look like") {
  for (const std::string_view text :
       {R"(s -> "a" s | null)", R"(s -> "a":* "b")", "s -> [a-z]:+", "s -> t {% id %}\nt -> %x", R"(s -> "if"i)",
        "@builtin \"number.ne\"\ns -> int", "two[x] -> $x $x\ns -> two[\"a\"]"}) {
    CHECK_MESSAGE(told(text) == "nearley", text);
  }
  for (const std::string_view text :
       {"s = 1*DIGIT", "s = %x41", R"(s = "a" / "b" s)", "s = t\ns =/ u\nt = u", "s = *( \"a\" )"})
    CHECK_MESSAGE(told(text) == "abnf", text);
  for (const std::string_view text :
       {R"(s -> "a" s | "b")", "value -> string | number | null", R"(value -> "[" value "]" | number | null)",
        "v -> null | \"a\"\nnull -> \"null\"", "s -> 'a' | null", "S -> a :* b", "E = E / T | T\nT = T *F | F",
        "s = 3*\"a\";\nt = s s;", "s = \"a\"* t\nt = \"/\" s"}) {
    CHECK_MESSAGE(told(text) == "bnf", text);
  }
  CHECK(told(R"(s -> "a" s | null)", "a.bnf") == "bnf");
  CHECK(told(R"(s -> "a")", "a.ne") == "nearley");
  CHECK(told(R"(s = "a")", "a.abnf") == "abnf");
}

TEST_CASE("detection: the extension is a hint, and the tag overrides both") {
  CHECK(told("a: \"x\"", "a.bnf") == "bnf");
  CHECK(told("a: 'x'", "a.LARK") == "lark");
  CHECK(told("", "a.lark") == "lark");
  CHECK(told("S -> a S | b\nT -> c", "a.lark") == "bnf");
  CHECK(told("start: WORD\n%import common.WORD", "a.ebnf") == "lark");
  CHECK(told("grammar G;\ns: 'a';", "a.y") == "antlr");
  CHECK(told("// @notation bnf\na: \"x\"", "a.lark") == "bnf");
  CHECK(told("/*\n * @notation lark\n */\nS -> a") == "lark");
  CHECK(told("a: \"@notation bnf\"") == "lark");
  CHECK(told("a: \"x\" \"# @notation bnf\"") == "lark");
}

TEST_CASE("detection: other notations get one quiet message") {
  CHECK(told("Sum <- Value ('+' Value)*\nValue <- [0-9]+ / '(' Sum ')'") == "other");
  CHECK(told("Sum ← Value\nValue ← 'n'", "a.bnf") == "other");
  CHECK(told("sum = value '+' sum / value\nvalue = 'n'") == "other");
  CHECK(told("name = !keyword [a-z]+\nkeyword = 'if' !name") == "other");
  CHECK(told("sum = { value ~ (\"+\" ~ value)* }\nvalue = { \"n\" | \"(\" ~ sum ~ \")\" }") == "other");
  CHECK(told("class P extends Parser;\ns : A ;\nclass L extends Lexer;\nA : 'a' ;") == "other");
}

TEST_CASE("detection: a file that is no grammar gets one quiet message") {
  CHECK(told("") == "none");
  CHECK(told("; home\nG91\nG1 H2 Z3 F100 ; lift\nM98 P\"slow.g\"\n") == "none");
  CHECK(told("G := Group((1,2),(1,2,3));\nH := Subgroup(G, [(1,2)]);\n") == "none");
  CHECK(told("f := function(n)\n  if n < 2 then return 1; fi;\n  return n * f(n-1);\nend;\nx := f(5);\n") == "none");
  CHECK(told("[metadata]\nname = demo\nversion = 1.0\n", "setup.cfg") == "none");
  CHECK(told("{\n  \"lex\": []\n}\n", "a.bnf") == "none");
  CHECK(told("width = 80\nheight = 24\n", "app.cfg") == "none");
  CHECK(told("Note: these are some words.\nThey go on here.\nAnd here.\n") == "none");
  CHECK(told(std::string("\x7F"
                         "ELF\0\0\xFF\xFE",
                         8)) == "none");
}

TEST_CASE("detection: typing mistakes do not hide the notation") {
  CHECK(told("S -> ( 'a'") == "bnf");
  CHECK(told("S -> A B C\nA -> ( 'a'\nB -> 'b\nC -> 'c' )") == "bnf");
  CHECK(told("start: a b\na: (\"x\"\nb: \"y\"") == "lark");
  CHECK(told("grammar G;\ns: (") == "antlr");
}

TEST_CASE("detection: the notation holds while a line is typed") {
  struct Case {
    const Notation* notation;
    std::string before;
    std::string typed;
    std::string after;
  };
  const std::vector<Case> cases{
      {notation_named("lark"), "start: a b\n", "c: [a | \"x\"]* /y+/ b~2 -> d\n", "a: \"a\"\nb: \"b\"\n"},
      {notation_named("lark"), "start: a b\na: b b\n", "c: a other\n", "b:\n"},
      {notation_named("lark"), "start: a\na: \"a\"\n", "%import common.WS\n", ""},
      {notation_named("bnf"), "S -> A B\n", "C -> ( A | 'x' )* [ B ] # note\n", "A -> 'a'\nB -> 'b'\n"},
      {notation_named("bnf"), "", "%start S\n", "S : a T\nT : b\n"},
      {notation_named("antlr"), "", "lexer ", "grammar G;\nA: 'a';\nB: 'b';\nC: A B;\n"},
      {notation_named("antlr"), "grammar G;\ns: a;\n", "b: x=a {f();} | 'c' ;\n", "a: 'a';\n"},
      {notation_named("nearley"), "s -> a:*\na -> \"a\"\n", "b -> ('x' | [a-z]):? {% id %}\n", "c -> a\n"},
      {notation_named("abnf"), "s = 1*a\na = %x41\n", "b = 2*3( \"x\" / [a] ) <prose>\n", "c = a\n"},
      {notation_named("yacc"), "%token A\n%%\ns: a;\n", "b: a { f(\"}\"); } | 'c' ;\n", "a: A;\n"},
  };
  for (const Case& each : cases) {
    for (size_t length = 0; length <= each.typed.size(); ++length) {
      const std::string text = each.before + each.typed.substr(0, length) + "\n" + each.after;
      CAPTURE(text);
      CHECK(read_text(text, "test.g", each.notation).notation->name == each.notation->name);
    }
  }
}

TEST_CASE("detection: pasting another grammar over the file changes the notation") {
  CHECK(read_text("S -> a T\nT -> b", "test.g", notation_named("lark")).notation == notation_named("bnf"));
  CHECK(read_text("start: a\na: \"x\"", "test.g", notation_named("bnf")).notation == notation_named("lark"));
  CHECK(read_text("A <- B / 'x'\nB <- 'y'", "test.g", notation_named("bnf")).notation == notation_named("other"));
}

TEST_CASE("a pasted character that the notation's tool refuses is named") {
  for (const std::string_view text : {
           "start:\u00A0a\na:\u00A0\"a\"\nb:\u00A0a\n%ignore \" \"",
           "%token A\n%%\ns:\u00A0A;\nt\u00A0: A;",
           "grammar G;\ns:\u00A0A;\nA: '\u00A0';",
       }) {
    CAPTURE(text);
    const Syntax syntax = read_text(text, "test.g");
    REQUIRE(!syntax.diagnostics.empty());
    for (const Diagnostic& diagnostic : syntax.diagnostics) CHECK(diagnostic.message.find("U+00A0") != text.npos);
  }
  CHECK(problems("start: “a” \"“\"\n%ignore \" \"", "a.lark") == "1:8 syntax");
  CHECK(problems("%%\ns: ‘+’ ;", "a.y") == "2:4 syntax");
}

TEST_CASE("syntax errors of every kind are capped, with one notice") {
  for (const auto& [path, start, line] : {std::array<std::string, 3>{"a.lark", "", "a: \"x\"\n"},
                                          {"a.g4", "grammar a;\n", "a: 'x';\n"},
                                          {"a.g", "# @notation bnf\n", "a -> 'x' )\n"}}) {
    std::string text = start;
    for (size_t count = 0; count < 3 * kMaxSyntaxErrors; ++count) text += line;
    const Syntax syntax = read_text(text, path);
    CHECK(std::ranges::count(syntax.diagnostics, "syntax", &Diagnostic::code) == kMaxSyntaxErrors);
    CHECK(std::ranges::count(syntax.diagnostics, "limit", &Diagnostic::code) == 1);
  }
}

TEST_CASE("detection: a file past the size limit is refused") {
  CHECK(problems(std::string(kMaxGrammarBytes + 1, 'a')) == "1:1 limit");
}
