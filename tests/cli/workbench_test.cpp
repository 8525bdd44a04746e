#include <doctest/doctest.h>

#include <numeric>

#include "tests/cli/shell.h"

using namespace earley;
using namespace earley::testing;
using nlohmann::json;

namespace {

constexpr std::string_view kSums = "E -> E + T | T\nT -> T * F | F\nF -> ( E ) | n\n";

constexpr std::string_view kSky = R"(S -> NP VP [1.0]  # @head VP
VP -> V NP [0.7] | VP PP [0.3]
PP -> P NP [1.0]
NP -> NP PP [0.4] | 'we' [0.2] | 'stars' [0.2] | 'ears' [0.2]
P -> 'with' [1.0]
V -> 'saw' [1.0]
)";
const std::string kSkySentence = "we saw stars with ears";
const std::string kNounAttachment = "[S [NP we] [VP [V saw] [NP [NP stars] [PP [P with] [NP ears]]]]]";
const std::string kVerbAttachment = "[S [NP we] [VP [VP [V saw] [NP stars]] [PP [P with] [NP ears]]]]";

bool is_refused_at(const CommandResult& result, std::string_view place) {
  return result.status == kExitCouldNotRun && result.out.empty() && result.err.starts_with(place);
}

}  // namespace

TEST_CASE("chart prints each item with its operation and reason") {
  Shell shell;
  shell.write("a.g", "S -> a S | N\nN -> ε\n");
  CHECK(shell.run({"chart", "a.g", "--text", ""}).out == R"(Set 0: 6 items
  0.1  [S′ → • S, 0]   start     the added rule
  0.2  [S → • a S, 0]  predict   from 0.1
  0.3  [S → • N, 0]    predict   from 0.1
  0.4  [S′ → S •, 0]   skip      from 0.1: S can be empty
  0.5  [N → •, 0]      predict   from 0.3
  0.6  [S → N •, 0]    skip      from 0.3: N can be empty

Accepted: 6 items in 1 set.
)");
}

TEST_CASE("chart's JSON is a list of sets") {
  Shell shell;
  shell.write("a.g", "S -> a S | a\n");
  const auto items = [&](std::vector<std::string> arguments) {
    const json sets = shell.run(std::move(arguments), std::string(16, 'a')).json()["sets"];
    return std::accumulate(sets.begin(), sets.end(), size_t{0},
                           [](size_t sum, const json& set) { return sum + set.size(); });
  };
  CHECK(items({"chart", "a.g", "-", "--json"}) == 83);
  CHECK(items({"chart", "a.g", "-", "--json", "--no-leo"}) == 203);
  const CommandResult rejected = shell.run({"chart", "a.g", "--json", "--text", "a b"});
  CHECK(rejected.status == kExitFindings);
  CHECK(rejected.json()["error"]["column"] == 3);
  CHECK(shell.run({"chart", "-", "-"}, "S -> ε\n").err == "earley-ls: only one file can be -\n");
}

TEST_CASE("chart --cky prints the triangle, and the tree as written") {
  Shell shell;
  shell.write("a.g", "S -> A B\nA -> a\nB -> C\nC -> b\n");
  CHECK(shell.run({"chart", "a.g", "--cky", "--text", "a b"}).out == R"(   1 a  2 b
0  A    S
1       B

Accepted: S is in cell [0, 2], with 1 parse in the normal form.

normal form: [S [A a] [B b]]
as written:  [S [A a] [B [C b]]]
)");
  CHECK(shell.run({"chart", "a.g", "--cky", "--text", "b a"}).status == kExitFindings);
  CHECK(shell.run({"chart", "a.g", "--cky", "--json", "--text", std::string(500, 'a')}).json().contains("limit"));
}

TEST_CASE("cnf takes single steps, and its result is the same language") {
  Shell shell;
  shell.write("a.g", kSums);
  CHECK(shell.run({"cnf", "a.g", "--step", "units"}).out.starts_with("E -> E '+' T | T '*' F | '(' E ')' | 'n'\n"));
  CHECK(shell.run({"cnf", "a.g", "--show-steps", "--json"}).rows().size() == 6);
  shell.write("normal.bnf", shell.run({"cnf", "a.g"}).out);
  CHECK(shell.run({"compare", "a.g", "normal.bnf", "--json", "--budget", "0.05"}).json()["witness"].is_null());
}

TEST_CASE("cnf's notes are about the rule that it starts from, and no stage drops an EOF unsaid") {
  Shell shell;
  shell.write("G.g4", "grammar G; // @start s\ns: ('a' EOF)+; t: {p()}? 'b';");
  CHECK(shell.run({"cnf", "G.g4"}).out.find("predicates") == std::string::npos);
  CHECK(shell.run({"cnf", "G.g4", "--start", "t"}).out.find("predicates") != std::string::npos);
  CHECK(shell.run({"cnf", "G.g4", "--show-steps", "--json"}).rows().at(0)["step"] == "eof");
}

TEST_CASE("cnf writes a verbose regex without its blanks and comments") {
  Shell shell;
  shell.write("a.lark", "start: /a [ #] # why (\n \\  b/x\n");
  CHECK(shell.run({"cnf", "a.lark"}).out.ends_with("start -> /(?x:a[\\x20#]\\x20b)/\n"));
}

TEST_CASE("generate prints a sentence a line") {
  Shell shell;
  shell.write("a.g", kSums);
  const std::string sentences = shell.run({"generate", "a.g", "--count", "30", "--seed", "4"}).out;
  const CommandResult parsed = shell.run({"parse", "a.g", "-", "--lines", "--json"}, sentences);
  CHECK(parsed.status == kExitClean);
  CHECK(parsed.rows().size() == 30);
  CHECK(shell.run({"generate", "a.g", "--shortest", "--count", "2"}).out == "n\n( n )\n");

  shell.write("lines.lark", "start: \"a\" \"\\n\" \"\\\\\"\n");
  CHECK(shell.run({"generate", "lines.lark", "--count", "1"}).out == "a\\n\\\\\n");
  shell.write("declared.lark", "start: \"a\" | END+\n%declare END\n");
  CHECK(shell.run({"generate", "declared.lark"}).err.find("were left out") != std::string::npos);
  shell.write("none.g", "S -> a S\n");
  CHECK(shell.run({"generate", "none.g"}).err.starts_with("none.g:1:1: warning"));
}

TEST_CASE("compare tells a witness, other trees, a proof and a fruitless search apart") {
  Shell shell;
  shell.write("old.g", "E -> E - n | n\n");
  const auto against = [&](std::string_view text) {
    shell.write("new.g", text);
    return shell.run({"compare", "old.g", "new.g", "--json", "--budget", "0.02"});
  };
  const CommandResult fewer = against("E -> n - n | n\n");
  CHECK(fewer.status == kExitFindings);
  CHECK(fewer.json()["witness"]["text"] == "n - n - n");
  CHECK(fewer.json()["acceptedBy"] == "old");

  const json regrouped = against("E -> n - E | n\n").json();
  CHECK(regrouped["witness"].is_null());
  CHECK(regrouped["equivalent"].is_null());
  CHECK(regrouped["trees"]["new"]["tree"] == "[E n - [E n - [E n]]]");

  const CommandResult reordered = against("E -> n | E - n\n");
  CHECK(reordered.status == kExitClean);
  CHECK(reordered.json()["equivalent"] == true);
}

TEST_CASE("compare shows the trees of a sentence that ends in EOF") {
  Shell shell;
  shell.write("old.g4", "grammar P;\ns: v EOF; v: n | S; n: I | S;\nI: [a-z]+; S: [0-9]+;\n");
  shell.write("new.g4", "grammar P;\ns: v EOF; v: n; n: I | S;\nI: [a-z]+; S: [0-9]+;\n");
  const json regrouped = shell.run({"compare", "old.g4", "new.g4", "--json", "--budget", "0.02"}).json()["regrouped"];
  REQUIRE(regrouped.size() == 1);
  CHECK(regrouped[0]["old"]["parses"] == "2");
  CHECK(regrouped[0]["new"]["tree"] == "[s [v [n S]]]");
}

TEST_CASE("compare tries a corpus") {
  Shell shell;
  shell.write("old.g", "E -> E - n | n | x\n");
  shell.write("new.g", "E -> n - E | n\n");
  shell.write("1.txt", "n - n - n\n");
  shell.write("2.txt", "x - n\n");
  shell.write("3.txt", "n\n");
  shell.write("4.txt", "-\n");
  const json result = shell.run({"compare", "old.g", "new.g", "--json", "--budget", "0", "--corpus", "*.txt"}).json();
  CHECK(result["regrouped"][0]["file"] == "1.txt");
  CHECK(result["lost"][0]["file"] == "2.txt");
  CHECK(result["equivalent"] == false);
  CHECK(result["corpus"] == json{{"files", 4}, {"rejectedByBoth", 1}, {"overLimit", 0}});
  CHECK(shell.run({"compare", "old.g", "new.g", "--corpus", "*.none"}).status == kExitCouldNotRun);
}

TEST_CASE("compare shows the reading that was lost") {
  Shell shell;
  const auto report = [&](const std::string& old_text, const std::string& new_text) {
    shell.write("old.g", old_text);
    shell.write("new.g", new_text);
    return shell.run({"compare", "old.g", "new.g", "--budget", "0.002"}).out;
  };
  CHECK(report("E -> E - E | n\n", "E -> E - n | n\n")
            .find("2 parses, and this one is lost:\n  [E [E n] - [E [E n] - [E n]]]\n") != std::string::npos);
  CHECK(report("S -> A | B\nA -> x\nB -> x\n", "S -> A\nA -> x\n").find("is lost:\n  [S [B x]]\n") !=
        std::string::npos);
  CHECK(report("S -> a | B\nB -> b\n", "S -> a\n").starts_with("Only old.g accepts:\n  b\n    read as [S [B b]]\n"));
}

TEST_CASE("compare points into a corpus file, however many trees it has") {
  Shell shell;
  const std::string lists = "L -> L S | S\nS -> E ; | if S | if S else S\n";
  shell.write("old.g", lists + "E -> E - n | n | x\n");
  shell.write("new.g", lists + "E -> n - E | n\n");
  std::string ambiguous;
  for (int line = 0; line < 8; ++line) ambiguous += "if if n ; else n ;\n";
  shell.write("1.txt", ambiguous + "if n - n - n ;\n" + ambiguous);
  shell.write("2.txt", "n ;\nif x ;\n");
  std::vector<std::string> command{"compare", "old.g", "new.g", "--budget", "0", "--corpus", "*.txt"};
  const std::string text = shell.run(command).out;
  CHECK(text.find("  the file 2.txt:2:4\n    new.g stops there: ") != std::string::npos);
  CHECK(text.find("  the file 1.txt:9:4\nold.g has 65,536 parses, and this one is lost:\n  [E [E [E n] - n] - n]\n") !=
        std::string::npos);
  command.emplace_back("--json");
  const json result = shell.run(command).json();
  CHECK(result["lost"][0]["line"] == 2);
  CHECK(result["lost"][0]["old"]["parses"] == "1");
  CHECK(result["regrouped"][0]["column"] == 4);
}

TEST_CASE("results that rest on a predicate say so") {
  Shell shell;
  shell.write("G.g4", "grammar G; s: {isNew()}? 'a';");
  const std::string note = "The result leaves out a predicate in `s`.";
  CHECK(shell.run({"compare", "G.g4", "G.g4", "--json"}).json()["caveats"]["new"] == note);
  CHECK(shell.run({"chart", "G.g4", "--text", "a"}).out.ends_with(note + "\n"));
  CHECK(shell.run({"chart", "G.g4", "--text", "a", "--json"}).json()["caveat"] == note);
  CHECK(shell.run({"chart", "G.g4", "--text", "a", "--json", "--cky"}).json()["caveat"] == note);
  CHECK(shell.run({"generate", "G.g4"}).err.ends_with(note + "\n"));
}

TEST_CASE("parse ranks a weighted grammar's trees") {
  Shell shell;
  shell.write("sky.pcfg", kSky);
  const json readings =
      shell.run({"parse", "sky.pcfg", "--json", "--trees", "5", "--text", kSkySentence}).json()["readings"];
  REQUIRE(readings.size() == 2);
  CHECK(readings[0]["tree"] == kNounAttachment);
  CHECK(readings[0]["probability"].get<double>() / 0.008 == doctest::Approx(0.7 * 0.4));
  CHECK(shell.run({"parse", "sky.pcfg", "--format", "brackets", "--tree", "2", "--text", kSkySentence}).out ==
        kVerbAttachment + "\n");
}

TEST_CASE("parse shows head words and dependencies") {
  Shell shell;
  shell.write("sky.pcfg", kSky);
  CHECK(shell.run({"parse", "sky.pcfg", "--text", "we saw stars"}).out.find("\nS[saw]\n") != std::string::npos);
  CHECK(shell.run({"parse", "sky.pcfg", "--format", "dependencies", "--text", "we saw stars"}).out ==
        "1\twe\t_\t_\tNP\t_\t2\tNP\t_\t_\n2\tsaw\t_\t_\tV\t_\t0\troot\t_\t_\n3\tstars\t_\t_\tNP\t_\t2\tNP\t_\t_\n\n");
}

TEST_CASE("span scores pick a tree, and eval scores it") {
  Shell shell;
  shell.write("sky.pcfg", kSky);
  shell.write("scores", "1 3 VP 2\n2 5 NP 1\n\n0 1 NP 1\n");
  shell.write("gold", kNounAttachment + "\n[S [NP we]]\n");
  const std::string trees =
      shell
          .run({"parse", "sky.pcfg", "-", "--lines", "--span-scores", "scores", "--format", "brackets"},
               kSkySentence + "\nwe\n")
          .out;
  CHECK(trees == kVerbAttachment + "\n[]\n");
  const json figures = shell.run({"eval", "gold", "-", "--json"}, trees).json();
  CHECK(figures["precision"] == 0.75);
  CHECK(figures["recall"] == 0.75);
  CHECK(figures["f1"] == 0.75);
  CHECK(figures["crossing"] == 1);
  CHECK(figures["skipped"] == 1);
}

TEST_CASE("induce reads a treebank however it was saved") {
  Shell shell;
  const std::string clean = shell.run({"induce", "-"}, "( (S (N é)\n (V b)) )\n").out;
  CHECK(clean == "# @lexer words\nS -> N V [1.0]\nN -> 'é' [1.0]\nV -> 'b' [1.0]\n");
  CHECK(shell.run({"induce", "-"}, "\xEF\xBB\xBF( (S (N é)\r\n\t(V b)) )").out == clean);
}

TEST_CASE("bad input to each command names the file and the line") {
  Shell shell;
  shell.write("good.g", "S -> a\n");
  shell.write("bad.bnf", "S -> A\nA -> ( 'a'\n");
  CHECK(is_refused_at(shell.run({"chart", "bad.bnf", "--text", "a"}), "bad.bnf:2:"));
  CHECK(is_refused_at(shell.run({"cnf", "bad.bnf"}), "bad.bnf:2:"));
  CHECK(is_refused_at(shell.run({"generate", "bad.bnf"}), "bad.bnf:2:"));
  CHECK(is_refused_at(shell.run({"compare", "good.g", "bad.bnf"}), "bad.bnf:2:"));

  shell.write("good.mrg", "(S (A a))\n(S (A b))\n");
  shell.write("open.mrg", "(S (A a))\n(S (A b)\n");
  shell.write("other.mrg", "(S (A a))\n(S (A c))\n");
  CHECK(is_refused_at(shell.run({"induce", "good.mrg", "open.mrg"}), "open.mrg:2:"));
  CHECK(is_refused_at(shell.run({"eval", "open.mrg", "good.mrg"}), "open.mrg:2:"));
  CHECK(shell.run({"eval", "good.mrg", "other.mrg"}).err.find("other.mrg:2:") != std::string::npos);

  for (const char* scores : {"0 1 S 1\n0 1 S\n", "0 1 S 1\n0 2 S 1\n"}) {
    shell.write("scores", scores);
    CHECK(is_refused_at(shell.run({"parse", "good.g", "--text", "a", "--span-scores", "scores"}), "scores:2:"));
  }
}
