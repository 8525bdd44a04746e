#include <doctest/doctest.h>
#include <fmt/format.h>

#include <fstream>

#include "tests/cli/shell.h"

namespace earley::testing {
namespace {

constexpr std::string_view kFlawedRules = "S -> if S | if S else S | E\nE -> E + E | n\n";

struct BaselineShell : Shell {
  int status_with(std::string_view grammar, const std::string& name = "src/g.g") {
    write(name, grammar);
    return run({"check", name}).status;
  }
  void record(std::string_view grammar, const std::string& name = "src/g.g") {
    write(name, grammar);
    REQUIRE(run({"check", name, "--write-baseline", ".earley-baseline"}).status == 0);
  }
  static std::string baseline_text() {
    std::ifstream file(".earley-baseline");
    return {std::istreambuf_iterator<char>(file), {}};
  }
};

// Users keep these files, so this text must go on meaning the same.
constexpr std::string_view kVersionOne = R"(earley-ls baseline 1
# `earley-ls check` passes these findings. Write the file again with --write-baseline.

grammar src/g.g
  warning ambiguous-rule d9c5065a0c34 E, missing associativity: n + n + n
  warning ambiguous-rule 017c7c3d723c S, dangling else: if if n else n
  rule 356336,04c81b E
  rule 93fde5,7ba066,f84f9b S
)";

TEST_CASE_FIXTURE(BaselineShell, "a baseline is readable, and passes what it records") {
  record(kFlawedRules);
  CHECK(baseline_text() == kVersionOne);
  const CommandResult result = run({"check", "src"});
  CHECK(result.status == 0);
  CHECK(result.out.ends_with("no new warnings · 2 findings in the baseline\n"));
  CHECK(run({"check", "src/g.g", "--json"}).json()["flaws"][0]["inBaseline"] == true);
  CHECK(run({"check", "src", "--no-baseline"}).status == 1);
  std::filesystem::rename(".earley-baseline", "known.txt");
  CHECK(run({"check", "src"}).status == 1);
  CHECK(run({"check", "./src/../src/g.g", "--baseline", "known.txt"}).status == 0);
}

TEST_CASE_FIXTURE(BaselineShell, "under a baseline only a new flaw fails") {
  record(kFlawedRules);
  CHECK(status_with("# @start S\nE -> E + E\n   | n\n\n\nS -> if S | if S else S | E | P\nP -> print n\n") == 0);
  CHECK(status_with("S -> if S | if S else S | E\nE -> E + E | n | n\n") == 1);
  CHECK(status_with("S -> if S | if S else S | E\nE -> E + E | n | - E\n") == 1);
  const std::string told = run({"check", "src/g.g", "-q"}).out;
  CHECK(told.find("- n + n") != std::string::npos);
  CHECK(told.find("n + n + n") == std::string::npos);
  CHECK(status_with(kFlawedRules, "src/other.g") == 1);
}

TEST_CASE_FIXTURE(BaselineShell, "a flaw that the search missed at the time is not new") {
  write("src/g.g", kFlawedRules);
  REQUIRE(run({"check", "src/g.g", "--budget", "0", "--write-baseline", ".earley-baseline"}).status == 0);
  CHECK(status_with(kFlawedRules) == 0);
}

TEST_CASE_FIXTURE(BaselineShell, "a lost precedence is new, and so is a flaw that gets worse") {
  const std::string rules = "%token N\n%%\ne : e '+' e | e '*' e | N ;\n";
  record("%left '+'\n" + rules, "g.y");
  CHECK(status_with("%left '+'\n\n" + rules, "g.y") == 0);
  CHECK(status_with(rules, "g.y") == 1);

  const std::string names = "name: ID | 'null';\nID: [a-z]+;\n";
  record("grammar G;\ne: 'null' | 'x' | name;\n" + names, "G.g4");
  CHECK(status_with("grammar G;\ne: name | 'x' | 'null';\n" + names, "G.g4") == 1);
  CHECK(run({"check", "G.g4", "--json"}).json()["flaws"][0]["inBaseline"] == false);
}

TEST_CASE_FIXTURE(BaselineShell, "other findings are recorded too, each once") {
  record("# @sample b\nS ::= 'a' | <x>\n");
  CHECK(status_with("\n# @sample b\nS ::= 'a'\n  | <x>\n") == 0);
  CHECK(status_with("# @sample b\n# @sample c\nS ::= 'a' | <x>\n") == 1);
  CHECK(status_with("# @sample b\nS ::= 'a' | <y>\n") == 1);
  CHECK(status_with("S ::= 'a'\n") == 0);
  CHECK(run({"check", "src"}).out.ends_with("no longer found\n"));
}

TEST_CASE_FIXTURE(BaselineShell, "writing keeps other grammars, and overwrites no other kind of file") {
  record(kFlawedRules);
  record("A -> a | a\n", "b.g");
  CHECK(run({"check", "."}).status == 0);
  const CommandResult refused = run({"check", "b.g", "--write-baseline", "src/g.g"});
  CHECK(refused.status == 2);
  CHECK(refused.err.find("is no baseline") != std::string::npos);
  CHECK(run({"check", "src/g.g"}).status == 0);
}

TEST_CASE_FIXTURE(BaselineShell, "a baseline works as Windows saves it, and a broken one is an error") {
  write("src/g.g", kFlawedRules);
  std::string saved = "\xEF\xBB\xBF";
  for (const char byte : kVersionOne) saved += byte == '\n' ? " \r\n" : std::string(1, byte);
  write(".earley-baseline", saved);
  CHECK(run({"check", "src"}).status == 0);
  for (const auto& [text, said] : {std::pair{"earley-ls baseline 2\n", "format version 2"},
                                   {"earley-ls baseline 1\ngrammar g\n<<<<<<< HEAD\n", "line 3, where a merge"}}) {
    write(".earley-baseline", text);
    const CommandResult result = run({"check", "src"});
    CHECK(result.status == 2);
    CHECK(result.err.find(said) != std::string::npos);
  }
  CHECK(run({"check", "src", "--baseline", "missing"}).status == 2);
}

TEST_CASE_FIXTURE(Shell, "a long report shows its worst findings, and counts the rest") {
  std::string rules = "# @sample nothing\nS -> go";
  for (int index = 0; index < 30; ++index) rules += fmt::format(" | w{0} | w{0}", index);
  write("long.g", rules);
  const std::string told = run({"check", "long.g"}).out;
  CHECK(told.starts_with("long.g:1:11: error"));
  CHECK(told.find("… and 16 more: 16 warnings (ambiguous-rule).") != std::string::npos);
  CHECK(run({"check", "long.g", "-q"}).out.find("… and") == std::string::npos);
}

}  // namespace
}  // namespace earley::testing
