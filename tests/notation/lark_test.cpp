#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/notation/outline.h"

using namespace earley;
using namespace earley::testing;

namespace {

std::string lark_outline(std::string_view text) { return outline(text, "test.lark"); }
std::string lark_problems(std::string_view text) { return problems(text, "test.lark"); }

}  // namespace

TEST_CASE("lark: rules, terminals and operators") {
  CHECK(lark_outline("?start.2: a* [B] \"x\"i -> one\n  // note\n\n  | (a | B)~2..3 \\\n /y/s\n!a: \"0\"..\"9\"+ "
                     "|\nB.-1: \"b\"~2") ==
        R"(start: a{0,} B{0,1} "x"i -> one | (a | B){2,3} /y/s; a: /[0-9]/{1,} | ; B= "b"{2,2})");
  const auto language = load("start.2: B\nB.-1: \"b\"\n%declare C D", "test.lark");
  CHECK(language->syntax().rules[0].priority == 2);
  CHECK(language->syntax().rules[1].priority == -1);
  CHECK(language->syntax().start->name == "start");
  CHECK(outline(language->syntax()) == R"(start: B; B= "b"; C= ; D= )");
}

TEST_CASE("lark: escapes are read as Lark reads them") {
  CHECK(lark_outline(R"(a: "\x41\"\\\d" /\u00e9\d\\\//)") == R"(a: "A"\\d" /é\d\\\//)");
  CHECK(lark_outline("a: /x # one\r\n y/x") == "a: /x # one\n y/x");
  CHECK(lark_problems(R"(a: "\x4")") == "1:4 syntax");
}

TEST_CASE("lark: templates") {
  const auto language =
      load("start: list{pair{A}, \",\"}\nlist{x, by}: x (by x)*\npair{x}: x x\nA: \"a\"", "test.lark");
  CHECK(outline(language->syntax()) == R"(start: list<pair<A>, ",">; list: x (by x){0,}; pair: x x; A= "a")");
  CHECK(parses(*language, "aa,aa") == "1");
}

TEST_CASE("lark: locations") {
  const auto language =
      load("%import common.INT -> N\n%ignore WS // c\n ?a.2 : N  -> n # d\n  | \nWS: \" \"", "test.lark");
  const Syntax& syntax = language->syntax();
  const Rule& rule = syntax.rules[0];
  CHECK(syntax.text_at({kMainFile, rule.definitions[0].whole}) == "?a.2 : N  -> n # d\n  |");
  CHECK(syntax.text_at(rule.alternatives[0].where) == "N  -> n");
  CHECK(syntax.text_at(syntax.imports.at(0).where) == "common");
  std::string mentions;
  for (const Mention& mention : syntax.mentions)
    mentions += fmt::format("{}={} ", syntax.text_at(mention.where), mention.name);
  CHECK(mentions == "WS=WS INT=N N=N ");
  CHECK(syntax.text_at(syntax.comments.at(1).where) == "# d");
}

TEST_CASE("lark: an import brings what it needs, under names that cannot clash") {
  const auto language =
      load("start: list item\nitem: \"!\"\n%import .lib.parts (list)", "dir/main.lark",
           {{"dir/lib/parts.lark", "list: item+\nitem: _X\n_X: Y\nY: \"y\"\nunused: \"u\"\n%ignore \"!\""}});
  CHECK(outline(language->syntax()) ==
        R"(start: list item; item: "!"; list: lib__parts__item{1,}; )"
        R"(lib__parts__item: _lib__parts__X; _lib__parts__X= lib__parts__Y; lib__parts__Y~ "y")");
  CHECK(parses(*language, "yy!") == "1");
  CHECK(problems(*language) == "");
}

TEST_CASE("lark: a name gets the prefix of each import that does not ask for it") {
  const std::map<std::string, std::string> files{{"a.lark", "x: y\n%import ._b.y"},
                                                 {"_b.lark", "y: z _z\nz: \"1\"\n_z: \"2\""}};
  CHECK(outline(load("start: x\n%import .a.x", "main.lark", files)->syntax()) ==
        R"(start: x; x: a__y; a__y: _a__b__z _a___b__z; _a__b__z: "1"; _a___b__z: "2")");
  CHECK(outline(load("start: x\n%import .a.x\n%import .a._b__z -> one\n%import .a.__b__z -> two", "main.lark", files)
                    ->syntax()) == R"(start: x; x: a__y; a__y: one two; one: "1"; two: "2")");
}

TEST_CASE("lark: %extend and %override") {
  CHECK(lark_outline("a: \"x\"\n%extend a: \"y\"\nb: a\n%override b: a a") == R"(a: "x" | "y"; b: a a)");
  const auto twice = load("a: \"x\"\n%override a: \"y\"\n%override a: \"z\"", "a.lark");
  CHECK(outline(twice->syntax()) == R"(a: "z")");
  CHECK(twice->syntax().rules[0].definitions.size() == 3);
  CHECK(twice->file().line_of(twice->syntax().rules[0].where().span.begin) == 2);
  const std::string imports = "start: INT \".\" DIGIT\n%import common (INT, DIGIT)\n";
  CHECK(parses(*load(imports + "%extend DIGIT: \"x\"", "a.lark"), "1x.x") == "1");
  const auto overridden = load(imports + "%override DIGIT: \"x\"", "a.lark");
  CHECK(parses(*overridden, "1.x") == "1");
  CHECK(parses(*overridden, "x.x") == "0");
}

TEST_CASE("lark: a missing or circular import is one error, at the import") {
  CHECK(lark_problems("start: a B\n%import .gone (a, B)") == "2:9 import");
  CHECK(lark_problems("start: NOPE\n%import common.NOPE") == "2:16 undefined-symbol");
  const auto circle =
      load("start: b\n%import .other.b", "main.lark", {{"other.lark", "b: \"b\" | start\n\n%import .main.start"}});
  CHECK(problems(*circle) == "3:9 import");
  const auto damaged = load("start: b\n%import .other.b", "main.lark", {{"other.lark", "\n\nb: (\"b\""}});
  CHECK(problems(*damaged) == "3:4 syntax");
}

TEST_CASE("lark: imports that double at each level stop at the limit") {
  std::map<std::string, std::string> files{{"a40.lark", "x: \"x\""}, {"b40.lark", "x: \"x\""}};
  for (int level = 0; level < 40; ++level) {
    files[fmt::format("a{}.lark", level)] = files[fmt::format("b{}.lark", level)] =
        fmt::format("x: y z\n%import .a{0}.x -> y\n%import .b{0}.x -> z", level + 1);
  }
  CHECK(problems(*load("start: x\n%import .a0.x", "main.lark", files)).find("limit") != std::string::npos);
}

TEST_CASE("lark: the bundled modules are sound") {
  const auto python =
      load("start: file_input\n%import python (file_input, _NEWLINE, _INDENT, _DEDENT)\n%ignore \" \"", "a.lark");
  CHECK(problems(*python) == "");
  CHECK(parses(*python, "def f(a, /, *b):\n  return [x for x in b if x]\n") == "1");
  const auto lark = load("%import lark.start\n%import unicode.WS_INLINE\n%ignore WS_INLINE", "a.lark");
  CHECK(problems(*lark) == "");
  CHECK(parses(*lark, "a: B\u00A0\"c\"* -> d\n  | /e/\n%ignore B\n") == "1");
}

TEST_CASE("lark: what Lark refuses is an error in its own rule") {
  const auto with_line = [](std::string_view line) {
    return lark_problems(fmt::format("start: a A\n{}\na: \"a\"\nA: \"b\"", line));
  };
  CHECK(with_line("B: a") == "2:4 syntax");
  CHECK(with_line("B: \"b\" B?") == "2:1 syntax");
  CHECK(with_line("B:") == "2:1 syntax");
  CHECK(with_line("B: \"b\" -> c") == "2:1 syntax");
  CHECK(with_line("B: /(/") == "2:4 syntax");
  CHECK(with_line("B: /[z-a]/ \"x\"\nC: B B") == "2:4 syntax");
  CHECK(with_line("B: MISSING") == "2:4 undefined-symbol, 2:4 tool-error");
  CHECK(with_line("A: \"c\"") == "4:1 syntax");
  CHECK(with_line("%extend start: 'x'") == "2:16 syntax");
  CHECK(with_line("%extend start: a??") == "2:18 syntax");
  CHECK(with_line("%extend start: (a\n  a)") == "2:16 syntax");
  CHECK(with_line("%extend start: /a") == "2:16 syntax");
  CHECK(with_line("%extend start: \"\"") == "2:16 syntax");
  CHECK(with_line("%extend start: a~3..2") == "2:17 syntax");
  CHECK(with_line("%ignore") == "2:8 syntax");
  CHECK(with_line("%import common") == "2:15 syntax");
  CHECK(with_line("%token X") == "2:2 syntax");
  CHECK(with_line("half") == "2:5 syntax");
  CHECK(with_line("%ignore / */") == "2:9 empty-token");
}

TEST_CASE("lark: a group that goes on in the next line is told how") {
  const auto message = [](std::string_view text) { return load(text, "a.lark")->syntax().diagnostics.at(0).message; };
  CHECK(message("start: (\n  \"a\"\n)").find("starts with `|`") != std::string::npos);
  CHECK(message("start: (a\na: \"a\"") == "This `(` has no closing `)`.");
}

TEST_CASE("lark: a terminal that doubles at each level stops at the limit") {
  std::string text = "start: T0\nT60: \"a\"\n";
  for (int level = 0; level < 60; ++level) text += fmt::format("T{0}: T{1} T{1}\n", level, level + 1);
  CHECK(lark_problems(text) == "3:1 limit");
  CHECK(parses(*load(text, "a.lark"), "a") == "limit");
}

TEST_CASE("lark: a file as people save it") {
  CHECK(lark_outline("\xEF\xBB\xBFstart:\ta // caf\xE9\r\n\t| B\r\na: \"x\"\r\nB: \"y\"") ==
        R"(start: a | B; a: "x"; B= "y")");
  CHECK(lark_outline("größe: ЧИСЛО слово\nЧИСЛО: /\\d/\nслово: \"é\"") ==
        R"(größe: ЧИСЛО слово; ЧИСЛО= /\d/; слово: "é")");
}
