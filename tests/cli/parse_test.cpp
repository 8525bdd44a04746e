#include <doctest/doctest.h>

#include "tests/cli/shell.h"

namespace earley::testing {
namespace {

struct SumShell : Shell {
  SumShell() { write("sum.g", "E -> E + E | T\nT -> ( E ) | n\n"); }
};

TEST_CASE_FIXTURE(SumShell, "parse --json prints the count, or where the text fails") {
  const CommandResult accepted = run({"parse", "sum.g", "-", "--json"}, "\xEF\xBB\xBFn + n + n\r\n");
  CHECK(accepted.out == "{\"accepted\":true,\"parses\":\"2\",\"tokens\":5,\"tool\":{\"accepts\":true}}\n");
  CHECK(accepted.status == 0);

  const CommandResult rejected = run({"parse", "sum.g", write("input", "n\n+ + n"), "--json"});
  CHECK(
      rejected.json() ==
      R"({"accepted": false, "parses": "0", "tool": {"accepts": false}, "error": {"line": 2, "column": 3, "expected": ["(", "n"],
                               "message": "Unexpected `+`; expected `(` or `n`."}})"_json);
  CHECK(rejected.status == 1);
}

TEST_CASE_FIXTURE(SumShell, "parse takes many files, and goes on after one that fails") {
  write("a", "n");
  write("b", "n + n + n");
  write("bad", "n +");
  const CommandResult good = run({"parse", "sum.g", "a", "b"});
  CHECK(good.out == "a: 1 parse · 1 token\nb: 2 parses · 5 tokens\n\n2 of 2 files accepted\n");
  CHECK(good.status == 0);
  CHECK(run({"parse", "sum.g", "bad", "a"}).status == 1);
  CHECK(run({"parse", "sum.g", "bad", "gone", "a", "--format", "brackets"}).out == "[]\n[]\n[E [T n]]\n");
  CHECK(run({"parse", "sum.g", "a", "a", "--format", "tool"}).out == "==> a <==\n[E [T n]]\n==> a <==\n[E [T n]]\n");

  const CommandResult mixed = run({"parse", "sum.g", "gone", "bad", "b", "--json"});
  CHECK(mixed.status == 2);
  CHECK(mixed.rows().at(0) == R"({"file": "gone", "error": "gone does not exist"})"_json);
  CHECK(mixed.rows().at(1)["file"] == "bad");
  CHECK(mixed.rows().at(2)["parses"] == "2");
  CHECK(run({"parse", "sum.g", "a", "b", "--text", "n"}).status == 2);
  CHECK(run({"parse", "sum.g", "a", "b", "--format", "svg"}).status == 2);
}

TEST_CASE_FIXTURE(SumShell, "parse --lines has a row for each line, a blank one too") {
  const CommandResult result = run({"parse", "sum.g", "-", "--lines", "--json"}, "n\r\n\nn + n + n\n");
  const auto rows = result.rows();
  REQUIRE(rows.size() == 3);
  CHECK(rows[0]["parses"] == "1");
  CHECK(rows[1]["error"]["line"] == 2);
  CHECK(rows[2]["parses"] == "2");
  CHECK(result.status == 1);
}

TEST_CASE_FIXTURE(SumShell, "parse takes a start rule, a lexer, and any text") {
  CHECK(run({"parse", "sum.g", "--text", "n + n", "--start", "T"}).status == 1);
  CHECK(run({"parse", "sum.g", "--text", "n+n", "--lexer", "words"}).status == 1);
  write("odd.g", "# @sample(a broken tag is no obstacle\nS -> - S | [ a , b ] | ε\n");
  for (const char* text : {"", "-", "--", "[a,b]"}) {
    INFO(text);
    CHECK(run({"parse", "odd.g", "--text", text}).status == 0);
  }
}

TEST_CASE_FIXTURE(SumShell, "parse prints a tree, or where the readings differ") {
  CHECK(run({"parse", "sum.g", "--text", "n"}).out == "1 parse · 1 token\n\nE\n└─ T\n   └─ n\n");
  const std::string readings = run({"parse", "sum.g", "--text", "(n + n + n)"}).out;
  CHECK(readings.starts_with("2 parses · 7 tokens\n\nAt 1:2, in E:\n1. "));
  CHECK(readings.find("(n + n) + n    E → E + E") != std::string::npos);
  CHECK(run({"parse", "sum.g", "--text", "n n"}).out ==
        R"(<text>:1:3: error: Unexpected `n`; expected `+` or the end of the text. [rejected]
    1 | n n
      |   ^
)");
}

TEST_CASE_FIXTURE(SumShell, "parse exports the trees that are asked for") {
  const auto brackets = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"parse", "sum.g", "--text", "n+n+n", "--format", "brackets"});
    return run(flags).out;
  };
  CHECK(brackets({}) == brackets({"--tree", "1"}));
  CHECK(brackets({"--trees", "9"}) == brackets({"--tree", "1"}) + brackets({"--tree", "2"}));
  CHECK(brackets({"--trees", "2"}).find("[E [E [T n]] + [E [E [T n]] + [E [T n]]]]\n") != std::string::npos);
  CHECK(run({"parse", "sum.g", "-", "--format", "tokens"}, "(n\n )").out == "1:1\t(\t(\n1:2\tn\tn\n2:2\t)\t)\n");
  CHECK(run({"parse", "sum.g", "--text", "n+n+n", "--json", "--trees", "2"}).json()["trees"].size() == 2);
  CHECK(run({"parse", "sum.g", "--text", "n+n+n", "--format", "json", "--forest"})
            .json()["forest"]["nodes"][0]["families"]
            .size() == 2);
  CHECK(run({"parse", "sum.g", "--text", "n", "--format", "dot"}).out.starts_with("digraph"));
  CHECK(run({"parse", "sum.g", "--text", "n", "--format", "svg", "--forest"}).out.starts_with("<svg"));
}

TEST_CASE_FIXTURE(SumShell, "a result that rests on what cannot be run is unknown") {
  write("minus.ebnf", "s ::= (a - b) | 'z'\na ::= 'x' | 'y' s\nb ::= 'y' s\n");
  CHECK(run({"parse", "minus.ebnf", "--text", "x", "--json"}).json()["parses"] == "unknown");
  CHECK(run({"parse", "minus.ebnf", "--text", "z", "--json"}).json()["parses"] == "1");
  CHECK(run({"parse", "minus.ebnf", "-", "--lines", "--format", "brackets"}, "x\nz\n").out == "[]\n[s z]\n");
}

TEST_CASE_FIXTURE(SumShell, "what keeps parse from running gets a message and status 2") {
  write("broken.y", "%%\ns: 'a' | ) ;\n");
  write("start.g", "# @start T\nS -> n\n");
  write("regex.lark", "start: N\nN: /n(/\n");
  write("prose.g", "Nothing to see here.\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"parse", "none.g", "-"}, "none.g does not exist"},
      {{"parse", "sum.g", "."}, ". is a folder"},
      {{"parse", "sum.g"}, "give the input once"},
      {{"parse", "sum.g", "-", "--text", "n"}, "give the input once"},
      {{"parse", "broken.y", "-"}, "broken.y:2:10: error:"},
      {{"parse", "start.g", "-"}, "start.g:1:10:"},
      {{"parse", "regex.lark", "-"}, "regex.lark has 1 error"},
      {{"parse", "prose.g", "-"}, "prose.g has no rule"},
      {{"parse", "sum.g", "-", "--start", "n"}, "sum.g has no rule `n`"},
      {{"parse", "sum.g", "-", "--lexer", "basic"}, "there is no lexer `basic` for bnf"},
      {{"parse", "sum.g", "-", "--format", "png"}, "--format takes text, brackets"},
      {{"parse", "sum.g", "-", "--tree", "0"}, "count from 1"},
      {{"parse", "sum.g", "-", "--tree", "-1"}, "--tree takes a whole number"},
      {{"parse", "sum.g", "-", "--tree", "2"}, "there is no tree 2: the text has 1 parse"},
      {{"parse", "sum.g", "-", "--forest", "--format", "brackets"}, "--forest prints as"},
      {{"parse", "sum.g", "-", "--json", "--format", "dot"}, "exclude each other"},
      {{"parse", "sum.g", "-", "--frobnicate"}, "see `earley-ls parse --help`"},
      {{"prase", "sum.g"}, "there is no command `prase`; use check, parse,"},
      {{"parse", "sum.g", "-", "--span-scores", "-"}, "only one file can be -"},
      {{"--stdio", "parse", "sum.g", "-"}, "give one of"},
  };
  for (const auto& [arguments, message] : cases) {
    const CommandResult result = run(arguments, "n");
    INFO(result.err);
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK(result.err.find(message) != std::string::npos);
  }
}

TEST_CASE_FIXTURE(Shell, "--version and --help") {
  CHECK(run({"--version"}).out == "earley-ls " EARLEY_VERSION "\n");
  const CommandResult help = run({"parse", "--help"});
  CHECK(help.status == 0);
  CHECK(help.out.find("--lines") != std::string::npos);
}

}  // namespace
}  // namespace earley::testing
