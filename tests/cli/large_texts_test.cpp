#include <doctest/doctest.h>

#include <string>

#include "tests/cli/shell.h"

namespace earley::testing {
namespace {

constexpr std::string_view kLateChoices =
    "grammar T;\ns: (call | bare)* EOF;\ncall: 'f' 'x'* '!' | 'f' 'x'* '?';\nbare: 'y' | name;\nname: 'y';\n";

std::string sum_of(size_t operands) {
  std::string text = "n";
  while (--operands > 0) text += " + n";
  return text;
}

TEST_CASE_FIXTURE(Shell, "parse gives up only the count of a text with too many parses") {
  write("sum.g", "E -> E + E | n\n");
  write("long.txt", sum_of(30'000));
  const nlohmann::json json = run({"parse", "sum.g", "long.txt", "--json"}).json();
  CHECK(json["accepted"] == true);
  CHECK(json["parses"] == "unknown");
  CHECK(json["ambiguous"] == true);
  CHECK(json["ambiguities"][0] ==
        nlohmann::json{{"line", 1}, {"column", 1}, {"endLine", 1}, {"endColumn", 10}, {"rule", "E"}});
}

TEST_CASE_FIXTURE(Shell, "--limit-factor has a range") {
  write("sum.g", "E -> E + E | n\n");
  CHECK(run({"parse", "sum.g", "--text", "n", "--limit-factor", "4"}).status == kExitClean);
  CHECK(run({"parse", "sum.g", "--text", "n", "--limit-factor", "0"}).err.find("from 1 to 16") != std::string::npos);
}

TEST_CASE_FIXTURE(Shell, "a long parse shows its progress at a terminal, and takes it away") {
  write("sum.g", "E -> E + E | n\n");
  shows_progress = true;
  CHECK(run({"parse", "sum.g", "--text", "n + n", "--json"}).err.empty());
  const CommandResult result = run({"parse", "sum.g", "--text", sum_of(200), "--json"});
  CHECK(result.err.find("parsing <text>: ") != std::string::npos);
  CHECK(result.err.ends_with("\r\x1B[K"));
}

TEST_CASE_FIXTURE(Shell, "profile ranks decisions by their look-ahead, and links them to flaws") {
  write("T.g4", kLateChoices);
  write("a.txt", "fxxxx?y");
  write("b.txt", "fx!");
  const nlohmann::json decisions = run({"profile", "T.g4", "a.txt", "b.txt", "--json"}).json()["decisions"];
  REQUIRE(decisions.size() == 2);
  CHECK(decisions[0]["rule"] == "call");
  CHECK(decisions[0]["lookAhead"] == 9);
  CHECK(decisions[0]["maxLookAhead"] == 6);
  CHECK(decisions[0]["flaws"].empty());
  CHECK(decisions[1]["ties"] == 1);
  CHECK(decisions[1]["flaws"][0]["id"] == run({"check", "T.g4", "--json"}).json()["flaws"][0]["id"]);
  CHECK(run({"profile", "T.g4", "a.txt"}).out.find("6 tokens at a.txt:1:1: `fxxxx?`") != std::string::npos);
}

TEST_CASE_FIXTURE(Shell, "profile says where it had to stop, and for which grammars it is") {
  write("T.g4", kLateChoices);
  const CommandResult stopped = run({"profile", "T.g4", "--text", "fx!x"});
  CHECK(stopped.status == kExitFindings);
  CHECK(stopped.out.find("<text>:1:4: The parser stops here") != std::string::npos);
  write("sum.g", "E -> E + E | n\n");
  CHECK(run({"profile", "sum.g", "--text", "n"}).status == kExitCouldNotRun);
}

}  // namespace
}  // namespace earley::testing
