#include <doctest/doctest.h>

#include "tests/cli/shell.h"

namespace earley::testing {

TEST_CASE("check --json --fixes lists the checked fixes of each flaw") {
  Shell shell;
  shell.write("G.g4", "grammar G;\ns: (n | 'a') (x | y) EOF;\nn: 'a' | 'b';\nx: 'c' 'c'?;\ny: 'c' 'c' 'c'?;\n");
  CHECK_FALSE(shell.run({"check", "--json", "G.g4"}).json()["flaws"][0].contains("fixes"));
  const nlohmann::json flaws = shell.run({"check", "--json", "--fixes", "G.g4"}).json()["flaws"];
  REQUIRE(flaws.size() == 2);
  CHECK(flaws[0]["fixes"] == nlohmann::json{"Remove `'a'`, which never wins"});
  CHECK(flaws[1]["fixes"] == nlohmann::json{"Change `'c'?` to `'c'` in `y`"});
  CHECK(shell.run({"check", "--fixes", "G.g4"}).status == kExitCouldNotRun);
}

}  // namespace earley::testing
