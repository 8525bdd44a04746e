#include <doctest/doctest.h>

#include <fstream>
#include <map>
#include <set>

#include "engine/analysis/text_parser.h"
#include "engine/text/codes.h"
#include "tests/cli/shell.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

constexpr std::string_view kDragonSums = "E -> E + T | T\nT -> T * F | F\nF -> ( E ) | n\n";
constexpr std::string_view kDragonAssignments = "S -> L = R | R\nL -> * R | id\nR -> L\n";

bool has_text(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

TEST_CASE_FIXTURE(Shell, "table has the textbook's states, and says which classes the grammar is in") {
  write("sums.g", kDragonSums);
  const nlohmann::json sums = run({"table", "sums.g", "--parser", "slr", "--json"}).json();
  CHECK(sums["states"].size() == 12);
  CHECK(sums["classes"] == R"({"ll1": false, "lr0": false, "slr": true, "lalr": true, "lr1": true})"_json);
  CHECK(run({"table", "sums.g", "--parser", "lr1", "--json"}).json()["states"].size() == 22);
  CHECK(run({"conflicts", "sums.g", "--parser", "lr0", "--json"}).json()["shiftReduce"] == 2);

  write("assign.g", kDragonAssignments);
  const nlohmann::json conflicts = run({"conflicts", "assign.g", "--parser", "slr", "--json"}).json();
  REQUIRE(conflicts["conflicts"].size() == 1);
  CHECK(conflicts["conflicts"][0]["token"] == "=");
  CHECK(conflicts["conflicts"][0]["cause"] == "merging");
  CHECK(run({"conflicts", "assign.g"}).status == 0);
}

TEST_CASE_FIXTURE(Shell, "table shows a parser's steps") {
  write("list.g", "S -> a S | b\n");
  CHECK(run({"table", "list.g", "--parser", "ll1", "--text", "a b"}).out.ends_with(R"(
stack  input  action
$ S    a b $  expand S → a S
$ S a  a b $  match a
$ S    b $    expand S → b
$ b    b $    match b
$      $      accept
)"));
  const CommandResult rejected = run({"table", "list.g", "--text", "a a", "--json"});
  CHECK(rejected.status == 1);
  CHECK(rejected.json()["steps"].back() ==
        R"({"stack": "0 a 1 a 1", "input": "$", "action": "error", "conflict": false})"_json);
  write("sums.g", kDragonSums);
  CHECK(has_text(run({"table", "sums.g", "--parser", "ll1", "--text", "n"}).out, "it goes round for ever"));
}

TEST_CASE_FIXTURE(Shell, "a table's pictures keep the grammar's text as text") {
  write("tags.g", "s -> '<b>' '\"&'\n");
  CHECK(has_text(run({"table", "tags.g", "--format", "svg"}).out, "'&lt;b&gt;'"));
  CHECK(has_text(run({"table", "tags.g", "--format", "dot"}).out, R"('\"&amp;')"));
  CHECK(run({"table", "tags.g", "--parser", "earley"}).status == 2);
}

TEST_CASE_FIXTURE(Shell, "LL(1) conflicts tell left recursion, a common start and an ambiguity apart") {
  const auto only_warning = [&](const std::string& rules) {
    const nlohmann::json found =
        run({"check", write("g.g", "# @parser ll1\n" + rules), "--json"}).json()["diagnostics"];
    REQUIRE(found.size() == 1);
    return found[0]["code"].get<std::string>() + ": " + found[0]["message"].get<std::string>();
  };
  CHECK(has_text(only_warning("E -> E + n | n\n"), "left-recursive"));
  CHECK(has_text(only_warning("S -> a b | a c\n"), "and so rejects `a c`"));
  const std::string dangling = only_warning("S -> if S T | x\nT -> else S | ε\n");
  CHECK(dangling.starts_with("ambiguous-rule"));
  CHECK(has_text(dangling, "1 first/follow conflict"));
  CHECK(run({"check", write("loop.g", "# @parser ll1\n# @sample a,a,a\ns ::= 'a' (',' 'a')*\n")}).status == 0);
}

TEST_CASE_FIXTURE(Shell, "parse prints derivations") {
  write("pair.g", "S -> A B\nA -> a\nB -> b | ε\n");
  CHECK(run({"parse", "pair.g", "--text", "a b", "--format", "leftmost"}).out == "  S\n⇒ A B\n⇒ a B\n⇒ a b\n");
  CHECK(run({"parse", "pair.g", "--text", "a", "--format", "rightmost"}).out == "  S\n⇒ A B\n⇒ A\n⇒ a\n");
}

TEST_CASE_FIXTURE(Shell, "--format tool prints the tree that the tool builds") {
  write("sum.y", "%%\ne: e '-' e | 'n';");
  CHECK(run({"parse", "sum.y", "--text", "n - n - n", "--format", "tool"}).out == "[e [e n] - [e [e n] - [e n]]]\n");
  write("sum.lark", "?start: start \"-\" _n [\"!\" N] -> minus | _n\n_n: N\nN: /\\d/\n");
  CHECK(run({"parse", "sum.lark", "--text", "1-2", "--format", "tool"}).out == "minus\n  1\n  2\n  None\n");
}

TEST_CASE_FIXTURE(Shell, "%expect quiets conflicts, which `conflicts` still lists, and @parser earley ignores bison") {
  const std::string rules = "%%\ns: a 'x' 'y' | 'w' 'x' 'z' | a;\na: 'w' | 'v';\n";
  CHECK(run({"check", write("open.y", rules), "--json"}).json()["diagnostics"][0]["code"] == "conflict");
  CHECK(run({"check", write("expected.y", "%expect 1\n" + rules)}).status == 0);
  CHECK(run({"conflicts", "expected.y", "--json"}).json()["conflicts"][0]["loses"] == "w x y");
  CHECK(run({"check", write("ideal.y", "// @parser earley\n// @sample w x y\n%expect 5\n" + rules)}).status == 0);
}

TEST_CASE_FIXTURE(Shell, "bison's GLR parser needs %dprec or %merge where two readings meet") {
  const auto accepts = [&](const std::string& first, const std::string& second) {
    write("g.y", "%glr-parser\n%%\ns: a " + first + " | b " + second + ";\na: 'n';\nb: 'n';\n");
    return run({"parse", "g.y", "--text", "n", "--json"}).json()["tool"]["accepts"];
  };
  CHECK(accepts("", "") == false);
  CHECK(accepts("%merge <both>", "%merge <both>") == true);
  CHECK(accepts("%dprec 1", "%dprec 2") == true);
  CHECK(run({"parse", "g.y", "--text", "n", "--format", "tool"}).out == "[s [b n]]\n");
}

TEST_CASE_FIXTURE(Shell, "a numbered back-reference is lost in Lark's joined regex") {
  write("quotes.lark", "start: TEXT\nTEXT: /(['`]).*?\\1/\n");
  const nlohmann::json report = run({"check", "quotes.lark", "--parser", "lalr", "--json"}).json();
  CHECK(report["diagnostics"].at(0)["code"] == "dead-token");
  CHECK(report["tool"]["builds"] == nullptr);
  CHECK(run({"check", "quotes.lark", "--parser", "earley"}).status == 0);
}

TEST_CASE_FIXTURE(Shell, "a sample is not called rejected while the lexer's file is missing") {
  write("P.g4", "parser grammar P;\noptions { tokenVocab = L; }\n// @sample a = 1\ns: ID EQ NUM EOF;\n");
  const nlohmann::json report = run({"check", "P.g4", "--json"}).json();
  CHECK(report["samples"][0]["parses"] == "unknown");
  CHECK(!has_text(report.dump(), "rejected-sample"));
}

TEST_CASE_FIXTURE(Shell, "%code takes the printer's qualifiers, as in bison's own grammar") {
  CHECK(run({"check", write("g.y", "%code pre-printer {}\n%code post-printer {}\n%%\ns: 'a';\n")}).status == 0);
  CHECK(run({"check", write("bad.y", "%code printer {}\n%%\ns: 'a';\n")}).status == 1);
}

TEST_CASE_FIXTURE(Shell, "bison needs two numbers after %require") {
  CHECK(run({"check", write("short.y", "%require \"3\"\n%%\ns: 'a';\n"), "--json"}).json()["tool"]["builds"] == false);
  CHECK(run({"check", write("full.y", "%require \"3.0\"\n%%\ns: 'a';\n")}).status == 0);
}

TEST_CASE("following ANTLR's parser for its reading is charged to the search") {
  const auto language = load("grammar G;\ns: 'a' s | 'a' s 'b' | 'c';\n", "G.g4");
  TextParser parser(*language);
  const Parse parse = parser.parse("aacb", {.start = language->grammar().start});
  StepBudget ample(1'000'000);
  CHECK(language->tool().reading(parse.forest, language->lexer_kind(), ample).has_value());
  StepBudget scant(1);
  CHECK(!language->tool().reading(parse.forest, language->lexer_kind(), scant).has_value());
}

TEST_CASE_FIXTURE(Shell, "goyacc's own spellings are no errors") {
  write("go.y",
        "%{\npackage main\n%}\n%token N\n%error N '+' : \"a term is missing\"\n%%\ns: N { f(`}'`) } | s '+' N;\n");
  const nlohmann::json report = run({"check", "go.y", "--json"}).json();
  CHECK(report["diagnostics"].empty());
  CHECK(report["tool"]["name"] == "goyacc");
}

TEST_CASE_FIXTURE(Shell, "other notations are set aside") {
  const std::string menhir =
      "%token <int> INT\n%start <int> main\n%%\nmain:\n| i = INT { i }\n| a = main b = INT { a }\n";
  const std::map<std::string, std::string> files{{"menhir.y", menhir},
                                                 {"plain.mly", "%token A\n%%\nmain: A { 1 };\n"},
                                                 {"racc.y", "class Calc\nrule\n  sum: sum '+' N\n  | N\nend\n"}};
  for (const auto& [name, text] : files) {
    const CommandResult result = run({"check", write(name, text), "--json"});
    INFO(result.out);
    CHECK(result.json()["notation"] == "other");
    CHECK(result.status == 1);
  }
}

TEST_CASE_FIXTURE(Shell, "a text with two cuts makes the verdict ambiguous") {
  const nlohmann::json report = run({"check", write("g.g", "s ::= /[a-z]+/ | 'if'\n"), "--json"}).json();
  CHECK(report["verdict"] == "ambiguous");
  CHECK(report["tokenVerdict"] == "unambiguous");
  CHECK(report["witness"]["text"] == "if");
}

TEST_CASE_FIXTURE(Shell, "SARIF describes its rules, and has no place in a bundled module") {
  write("g.lark", "// @lexer dynamic\nstart: NUMBER | INT\n%import common (NUMBER, INT)\n");
  const CommandResult result = run({"check", "g.lark", "--sarif"});
  const nlohmann::json log = result.json()["runs"][0];
  for (const char* key : {"shortDescription", "fullDescription", "help"})
    CHECK(log["tool"]["driver"]["rules"].at(0).contains(key));
  CHECK(log["results"][0].contains("relatedLocations"));
  CHECK(!has_text(result.out, "common.lark"));
}

TEST_CASE("each code that the docs list for check has a description") {
  std::ifstream page("docs/diagnostics.md");
  std::set<std::string> listed;
  for (std::string line; std::getline(page, line) && line != "## Other commands";) {
    if (line.starts_with("| `")) listed.insert(line.substr(3, line.find('`', 3) - 3));
  }
  std::set<std::string> described;
  for (const CodeDescription& each : code_descriptions()) described.emplace(each.code);
  CHECK(listed == described);
}

TEST_CASE_FIXTURE(Shell, "eval also gives the figures with failed sentences counted") {
  write("gold", "(S (NP (N a)) (V b))\n(S (NP (N c)) (V d))\n");
  const nlohmann::json figures = run({"eval", "gold", write("test", "\n(S (NP (N c)) (V d))\n"), "--json"}).json();
  CHECK(figures["recall"] == 1);
  CHECK(figures["withFailed"]["recall"] == 0.5);
}

}  // namespace
}  // namespace earley::testing
