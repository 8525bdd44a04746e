#include <doctest/doctest.h>

#include "tests/cli/shell.h"

namespace earley::testing {
namespace {

constexpr std::string_view kPrintSum = "# @sample print n\nS -> print E\nE -> E + E | n\n";
constexpr std::string_view kCleanList = "# @sample a a\n# @reject b\nL -> a L | ε | c\n";

TEST_CASE_FIXTURE(Shell, "check --json has the fixed keys") {
  write("sum.g", kPrintSum);
  const CommandResult result = run({"check", "sum.g", "--json"});
  const nlohmann::json found = result.json().flatten();
  const nlohmann::json expected = R"({
    "file": "sum.g", "notation": "bnf", "lexer": "text", "start": "S", "verdict": "ambiguous",
    "witness": {"tokens": ["print", "n", "+", "n", "+", "n"], "text": "print n + n + n"},
    "rules": [{"name": "S", "verdict": "ambiguous", "source": false},
              {"name": "E", "line": 3, "nullable": false, "leftRecursive": true, "rightRecursive": true, "cyclic": false,
               "reachable": true, "productive": true, "verdict": "ambiguous", "source": true,
               "witness": {"tokens": ["n", "+", "n", "+", "n"], "text": "n + n + n"}}],
    "samples": [{"line": 1, "rule": "S", "parses": "1", "ok": true}],
    "diagnostics": [{"line": 3, "column": 1, "severity": "warning", "code": "ambiguous-rule"}]})"_json.flatten();
  for (const auto& member : expected.items()) {
    INFO(member.key());
    CHECK(found.value(member.key(), nlohmann::json()) == member.value());
  }
  CHECK(result.status == 1);
  CHECK(run({"check", "sum.g", "--json", "--budget", "0"}).json()["verdict"] == "unknown");
}

TEST_CASE_FIXTURE(Shell, "check prints a file's facts, its samples and a summary") {
  write("list.g", kCleanList);
  const CommandResult result = run({"check", "list.g"});
  CHECK(result.out == R"(list.g: bnf, text lexer, 1 rule from L · unambiguous (LALR(1))
  nullable         L
  right-recursive  L
  ✓    1  a a                                   1 parse · from L
  ✓    2  b                                     rejected, as expected · from L

1 grammar · 2 of 2 samples as expected · 2 of 3 alternatives covered (66%) · no warnings
)");
  CHECK(result.status == 0);
  CHECK(run({"check", "list.g", "--quiet"}).out.empty());
  CHECK(run({"check", "list.g", "--verbose"}).out.find("L  unambiguous (LALR(1)) · nullable · right-recursive\n") !=
        std::string::npos);
}

TEST_CASE_FIXTURE(Shell, "--fail-on chooses what fails") {
  write("sum.g", kPrintSum);
  write("list.g", kCleanList);
  write("failing.g", "# @sample b\nS -> a\n");
  CHECK(run({"check", "sum.g", "--fail-on", "error"}).status == 0);
  CHECK(run({"check", "failing.g", "--fail-on", "error"}).status == 1);
  CHECK(run({"check", "failing.g", "--fail-on", "never"}).status == 0);
  CHECK(run({"check", "list.g", "--coverage"}).status == 0);
  CHECK(run({"check", "list.g", "--coverage", "--fail-on", "hint"}).status == 1);
  for (const char* budget : {"-1", "nan", "1s", ""}) CHECK(run({"check", "list.g", "--budget", budget}).status == 2);
}

TEST_CASE_FIXTURE(Shell, "check searches folders, and goes on past a file that it cannot read") {
  write("b/list.g", kCleanList);
  write("a.y", "%%\ns: 'a';\n");
  write("setup.cfg", "[metadata]\nname = something\n");
  write("notes.txt", kPrintSum);
  write(".hidden/sum.g", kPrintSum);
  const CommandResult folder = run({"check", ".", "a.y"});
  CHECK(folder.out.starts_with(
      "a.y: yacc, tokens lexer, 1 rule from s · unambiguous (LALR(1)) · bison builds it\nb/list.g: bnf"));
  CHECK(folder.out.find("\n2 grammars") != std::string::npos);
  CHECK(folder.status == 0);

  const CommandResult missing = run({"check", "none.g", "a.y", "--json"});
  CHECK(missing.err == "earley-ls: none.g does not exist\n");
  CHECK(missing.rows().at(1)["verdict"] == "unambiguous");
  CHECK(missing.status == 2);
  std::filesystem::create_directory("empty");
  CHECK(run({"check", "empty"}).status == 2);
}

TEST_CASE_FIXTURE(Shell, "a file that is no grammar gets one message, and does not pass when it is named") {
  const CommandResult result = run({"check", write("part.g", "G21\nG0 X0 Y0\nM30\n"), "--json"});
  CHECK(result.json()["notation"] == "none");
  CHECK(result.json()["diagnostics"].size() == 1);
  CHECK(result.status == 1);
  write("a.y", "%%\ns: 'a';");
  CHECK(run({"check", "."}).status == 0);
}

TEST_CASE_FIXTURE(Shell, "samples in files are read from the repository, and from nowhere else") {
  write("repository/.git/HEAD", "");
  write("repository/inputs/one.txt", "a");
  write("private.txt", "a");
  write("repository/grammar/a.g", "# @sample(file=../inputs/*.txt)\n# @sample(file=../../private.txt)\nS -> a\n");
  const nlohmann::json json = run({"check", "repository/grammar/a.g", "--json"}).json();
  CHECK(
      json["samples"][0] ==
      R"({"file": "repository/inputs/one.txt", "line": 1, "rule": "S", "parses": "1", "ok": true, "tool": {"accepts": true}})"_json);
  CHECK(json["diagnostics"][0]["message"] == "`../../private.txt` is outside the workspace.");
}

TEST_CASE_FIXTURE(Shell, "SARIF has regions in characters, encoded paths and inert messages") {
  write("a b/é.g", "# @sample é {0}[x](y)\n# @lexer words\nS -> é\nT -> t\n");
  const nlohmann::json log = run({"check", "a b", "none.g", "--sarif"}).json();
  CHECK(log["version"] == "2.1.0");
  const nlohmann::json& found = log["runs"][0];
  CHECK(found["invocations"][0]["executionSuccessful"] == false);
  REQUIRE(found["tool"]["driver"]["rules"].size() == 2);
  CHECK(found["tool"]["driver"]["rules"][0]["id"] == "rejected-sample");
  CHECK(found["tool"]["driver"]["rules"][1]["id"] == "unreachable-rule");
  CHECK(found["results"][0]["locations"][0]["physicalLocation"] == R"({"artifactLocation": {"uri": "a%20b/%C3%A9.g"},
          "region": {"startLine": 1, "startColumn": 13, "endLine": 1, "endColumn": 22}})"_json);
  CHECK(found["results"][0]["message"]["text"].get<std::string>().find(R"(`{{0}}\[x\](y)`)") != std::string::npos);
  CHECK(found["results"][1]["level"] == "note");
}

TEST_CASE_FIXTURE(Shell, "progress is shown at a terminal only, and is cleared") {
  write("list.g", kCleanList);
  CHECK(run({"check", "list.g"}).err.empty());
  shows_progress = true;
  const std::string progress = run({"check", "list.g"}).err;
  CHECK(progress.find("[1/1] list.g") != std::string::npos);
  CHECK(progress.ends_with("\r\x1B[K"));
}

}  // namespace
}  // namespace earley::testing
