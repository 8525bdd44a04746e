#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>

#include "engine/analysis/token_warnings.h"
#include "tests/notation/outline.h"
#include "tests/notation/verdict.h"

using namespace earley;
using namespace earley::testing;

namespace {

std::shared_ptr<const Language> nearley(std::string_view text, const std::map<std::string, std::string>& files = {}) {
  return load(text, "test.ne", files);
}

/// The rules start on line 3.
std::shared_ptr<const Language> with_moo(const std::string& table, const std::string& rules,
                                         const std::string& code = "") {
  return nearley("@{% const moo = require('moo'); const lexer = moo.compile({" + table + "}); " + code +
                 " %}\n@lexer lexer\n" + rules);
}

std::string dead_tokens_in(const Language& language) {
  std::string messages;
  for (const Diagnostic& warning : dead_token_warnings(language)) messages += warning.message + "\n";
  return messages;
}

}  // namespace

TEST_CASE("nearley: rules, modifiers and texts") {
  CHECK(outline("s -> \"a\\n\":* (s | null):? `b`i [^x]:+ . {% id %} | null\ns ==> s", "a.ne") ==
        "s: \"a\n\"{0,} (s | ()){0,1} \"b\"i [^x]{1,} . |  | s");
  const auto language = nearley(R"(s -> "a" " ":? "bc"i)");
  CHECK(parses(*language, "a Bc") == "1");
  CHECK(parses(*language, "a  bc") == "0");
  CHECK(parses(*language, "abc\n") == "0");
  // JavaScript's strings have two units for this one character.
  CHECK(parses(*nearley("s -> ."), "😀") == "0");
  CHECK(parses(*nearley("s -> . ."), "😀") == "1");
}

TEST_CASE("nearley: classes and texts that overlap make a rule ambiguous") {
  CHECK(verdict_on(*nearley(R"(s -> "if" | [a-z]:+)")) == "ambiguous: if");
  CHECK(verdict_on(*nearley("s -> \"(\" _ _ \")\"\n_ -> null | _ [\\s]")) == "ambiguous: ( )");
  CHECK(verdict_on(*nearley(R"(s -> "if" | [a-h]:+)")) == "unambiguous");
}

TEST_CASE("nearley: macros, builtins and includes") {
  const auto language =
      nearley("@include \"sub/a.ne\"\n@builtin \"number.ne\"\ns -> twice[int \",\", word]\nword -> \"y\"",
              {{"sub/a.ne", "@include \"b.ne\"\nword -> \"x\""}, {"sub/b.ne", "twice[a, b] -> $a $a $b"}});
  CHECK(problems(*language) == "");
  CHECK(parses(*language, "1,-2,x") == "1");
  CHECK(parses(*language, "1,2,y") == "1");
  CHECK(parses(*nearley("m[x] -> $x\ns -> m[\"a\"] m\nm[x] -> $x $x\nm -> m[\"b\"]"), "abb") == "1");
  CHECK(problems("@include \"none.ne\"\ns -> s \"a\" | null", "a.ne") == "1:10 import");
}

TEST_CASE("nearley: what nearleyc refuses") {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"s -> \"a\" |", "1:10 tool-error"},
      {"s -> \"\"", "1:6 tool-error"},
      {"s -> \"a\"\"b\"", "1:9 tool-error"},
      {"s -> \"\\x41\"", "1:7 tool-error"},
      {"s -> m[\"a\"]\nm[x] -> $x", "1:6 tool-error"},
      {"m[x] -> $x m[$x]:?\ns -> m[\"a\"]", "1:12 tool-error"},
      {"s -> %word", "1:6 tool-error"},
      {"@builtin \"numbers.ne\"\ns -> null", "1:10 tool-error"},
      {"s -> \"a\" {% id %} \"b\"", "1:19 syntax"},
      {"s -> [z-a]", "1:6 syntax"},
      {"# @lexer lexer\ns -> null", ""},
  };
  for (const auto& each : cases) CHECK_MESSAGE(problems(each.first, "a.ne") == each.second, each.first);
  for (const char* table :
       {"a: /x*/", "a: /(x)/", "a: /x/i", "a: /\\s/", "a: {match: 'x', push: 'b'}", "a: /x/u, b: /y/"})
    CHECK_MESSAGE(problems(*with_moo(table, "s -> %a")).ends_with("tool-error"), table);
  CHECK(problems(*with_moo("if: 'if'", "s -> %if")) == "3:6 tool-error");
}

TEST_CASE("nearley: under moo a token can be both a type and a text") {
  const auto language = with_moo("word: /[a-z]+/, ws: ' '", R"(s -> "print" %ws %word | %word %ws %word)");
  CHECK(problems(*language) == "");
  CHECK(parses(*language, "print x") == "2");
  CHECK(parses(*language, "printer print") == "1");
  CHECK(verdict_on(*language).starts_with("ambiguous: print "));
  CHECK(verdict_on(*with_moo("word: {match: /[a-z]+/, type: moo.keywords({key: ['print']})}",
                             R"(s -> "print" | %word)")) == "unambiguous");
  CHECK(verdict_on(*with_moo(R"(key: /print\b/, word: /[a-z]+/)", R"(s -> "print" | %word)")) != "ambiguous: print");
}

TEST_CASE("nearley: tokens that moo never gives") {
  CHECK(dead_tokens_in(*with_moo("less: '<', most: '<='", "s -> %less | %most"))
            .starts_with("`%most` can never match: `%less` takes `<=`."));
  CHECK(dead_tokens_in(*with_moo("word: /[a-z]+/, ws: ' '", R"(s -> "else if")"))
            .starts_with(R"("else if" can never match)"));
  CHECK(dead_tokens_in(*with_moo("most: '<=', less: '<'", R"(s -> %less | "<=")")) == "");
  CHECK(problems(*nearley("s -> \"if\"\n@{% const lexer = 0 %}\n@lexer lexer")) == "1:6 dead-token");
}

TEST_CASE("nearley: the usual loops that skip tokens") {
  for (const char* code : {"lexer.next = (next => () => { let t; while ((t = next.call(lexer)) && t.type === 'ws') {} "
                           "return t })(lexer.next)",
                           "const old = lexer.next; lexer.next = function () { const t = old.call(this); return t && "
                           "t.type == 'ws' ? this.next() : t }",
                           "const skip = new Set(['ws']); const old = lexer.next.bind(lexer); lexer.next = () => { for "
                           "(;;) { const t = old(); if (!skip.has(t?.type)) return t } }"}) {
    CAPTURE(code);
    const auto language = with_moo("ws: / +/, n: /[0-9]+/", "s -> %n %n", code);
    CHECK(outcome(*language, " 1  2") == "1");
    CHECK(outcome(*language, "1 2 3") == "0");
  }
}

TEST_CASE("nearley: a lexer in another file") {
  const std::string table = "compile({n: /[0-9]+/, plus: '+'})";
  const std::vector<std::array<std::string, 3>> cases{
      {"const lexer = require('./lex')", "lex.js", "const moo = require('moo')\nmodule.exports = moo." + table},
      {"import { mine as lexer } from './lex.js';", "lex.ts",
       "import { compile } from 'moo';\nexport const mine: Lexer = " + table + " as any;"},
      {"import lexer from './lex'", "lex/index.js",
       "import * as moo from 'moo'\nconst l = moo." + table + "\nexport default l"},
  };
  for (const auto& [code, path, module] : cases) {
    const auto language = nearley("@{% " + code + " %}\n@lexer lexer\ns -> %n \"+\" %n", {{path, module}});
    CHECK(problems(*language) == "");
    CHECK(outcome(*language, "1+22") == "1");
    CHECK(outcome(*language, "1+") == "0");
  }
}

TEST_CASE("nearley: a postprocessor that can reject leaves a parse unknown") {
  const std::string code =
      "@{% const check = (d, at, no) => d.length ? d : no; function nth(n) { return d => d[n] }\n"
      "function unless(word) { return function (d, at, no) { return d[0] == word ? no : d } }\n"
      "const first = nth(0); const other = require('other') %}\n";
  const auto with = [&](const std::string& postprocessor) {
    return nearley(code + "s -> \"a\" {% " + postprocessor + " %} | [a-z]");
  };
  for (const char* harmless : {"id", "nth(1)", "first", "([a, b, c]) => ({reject: a})",
                               "function (d, at, reject) { return d }", "d => d.map((x, i, all) => all)"}) {
    CHECK_MESSAGE(outcome(*with(harmless), "a") == "2", harmless);
  }
  for (const char* rejecting :
       {"check", "unless('a')", "other.pick", "(d, l, r) => r", "function () { return arguments[2] }"}) {
    CAPTURE(rejecting);
    CHECK(outcome(*with(rejecting), "a") == "unknown");
    CHECK(outcome(*with(rejecting), "b") == "1");
    CHECK(outcome(*with(rejecting), "1") == "0");
  }
  CHECK(verdict_on(*with("check")) == "unknown");
  CHECK(verdict_on(*with("id")) == "ambiguous: a");
}

TEST_CASE("nearley: a lexer that is code proves nothing of literals, and tags can stand in for it") {
  const std::string head = "@{% const lexer = new Mine() %}\n@lexer lexer\n";
  CHECK(verdict_on(*nearley(head + R"(s -> "if" | %word)")) == "unknown");
  CHECK(verdict_on(*nearley(head + "s -> %key | %word")) == "unambiguous");
  CHECK(verdict_on(*nearley(head + "s -> %word | %word:+")) == "ambiguous: %word");
  CHECK(outcome(*nearley(head + "s -> %word"), "hello") == "unknown");
  const auto tagged =
      nearley(head + "# @token word /[a-z]+/\n# @skip / +/\n" + R"(s -> "if" %word "<=" | %word %word "<=")");
  CHECK(problems(*tagged) == "");
  CHECK(outcome(*tagged, "if iffy <=") == "2");
  CHECK(outcome(*tagged, "if <=") == "0");
}

TEST_CASE("nearley: constants that grow or go round are given up") {
  std::string doubling = "const a0 = ['x'];";
  for (int level = 1; level < 40; ++level)
    doubling += fmt::format("const a{0} = [...a{1}, ...a{1}];", level, level - 1);
  for (const std::string& code : {doubling + "const words = a39", std::string("const words = more, more = words"),
                                  "const words = " + std::string(500, '[') + std::string(500, ']')}) {
    CHECK(with_moo("a: words", "s -> %a", code)->lexer().caveat() == "the code of the lexer `lexer`");
  }
}
