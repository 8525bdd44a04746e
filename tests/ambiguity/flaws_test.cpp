#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <random>
#include <set>

#include "tests/ambiguity/decided.h"

namespace earley::testing {
namespace {

using Lines = Decided::Lines;

constexpr std::string_view kAntlrWords = "\nID: [a-z]+; NUM: [0-9]+; WS: ' ' -> skip;\n";

Decided decide_antlr(std::string_view rules) {
  return Decided("grammar G;\n" + std::string(rules) + std::string(kAntlrWords), "G.g4");
}

/// "harm cause: first reading", the worst first.
Lines flaws_in(const Decided& decided) {
  Lines lines;
  for (const Flaw& flaw : decided.verdicts.flaws)
    lines.push_back(fmt::format("{} {}: {}", name_of(flaw.harm), flaw.cause.title, flaw.readings[0]));
  return lines;
}

std::set<uint64_t> ids_in(std::string_view text, const std::string& path = "test.g") {
  const Decided decided(text, path);
  std::set<uint64_t> ids;
  for (const Flaw& flaw : decided.verdicts.flaws) CHECK(ids.insert(flaw.id).second);
  return ids;
}

TEST_CASE("Each pair of operators is one flaw, and all share a warning") {
  const Decided decided("E -> E + E | E * E | - E | n | n\n");
  std::multiset<std::string> witnesses;
  for (const Flaw& flaw : decided.verdicts.flaws) witnesses.insert(*flaw.witness.text);
  CHECK(witnesses == std::multiset<std::string>{"n", "n + n * n", "- n + n", "- n * n", "n + n + n", "n * n * n"});
  REQUIRE(decided.verdicts.diagnostics.size() == 2);
  CHECK(decided.message().starts_with("`E` is ambiguous (duplicate alternative)"));
  CHECK(decided.verdicts.diagnostics[1].message.find("the text  n + n * n\n") != std::string::npos);
}

TEST_CASE("Two neighbours that share text are one flaw, however much they share") {
  CHECK(Decided("S ::= 'a' W W 'b'\nW ::= 'x'*\n").verdicts.flaws.size() == 1);
}

TEST_CASE("A harmless flaw hides no other, and the worst comes first") {
  const Decided decided = decide_antlr("s: 'if' s ('else' s)? | 'go' | 'let' ID | 'let' v;\nv: ID | NUM;");
  CHECK(flaws_in(decided) ==
        Lines{"open overlapping alternatives: let a", "settled dangling else: if (if go else go)"});
  CHECK(decided.rule("s").flaw->id == decided.verdicts.flaws[0].id);
  for (const Flaw& flaw : decided.verdicts.flaws) CHECK(flaw.chosen == 0);
}

TEST_CASE("A rare overlap is found behind a common one") {
  const Decided decided = decide_antlr(R"(s: type ID ';' | e ';' | ID ';';
type: ID ('<' type (',' type)* '>')? | 'int' | type '[' ']';
e: e '.' ID | e ('<' | '>') e | e '+' e | '(' type ')' e | '(' e ')' | '+' e | ID | NUM;)");
  std::set<std::string> witnesses;
  for (const Flaw& flaw : decided.verdicts.flaws) witnesses.insert(fmt::to_string(fmt::join(flaw.words, "")));
  for (const char* wanted : {"a;", "a<b>c;", "(a)+b"}) CHECK(witnesses.contains(wanted));
}

TEST_CASE("A keyword that the tool takes for a name is a warning, and the other way round is not") {
  const std::string names = "\ntable: ID alias?;\nalias: ID | 'left' | 'right';";
  const Decided swallowed = decide_antlr("q: table (('left' | 'right')? 'join' table)* EOF;" + names);
  REQUIRE(swallowed.verdicts.flaws.size() == 2);
  CHECK(swallowed.verdicts.flaws[1].harm == Harm::SwallowsKeyword);
  CHECK(swallowed.reported(Severity::Warning).size() == 1);
  CHECK(swallowed.message().find("for a name in `alias`.\n") != std::string::npos);
  CHECK(swallowed.message().find("\nThe same goes for `") != std::string::npos);

  CHECK(flaws_in(decide_antlr("e: 'null' | name;\nname: ID | 'null';")) == Lines{"settled keyword or name: null"});
  CHECK(decide_antlr("e: name | 'null';\nname: ID | 'null';").verdicts.flaws.at(0).harm == Harm::SwallowsKeyword);
  // A value is no name.
  CHECK(!decide_antlr("s: ID 'is' v | ID 'is' 'null';\nv: ID | NUM | 'null';").verdicts.flaws.at(0).keyword);
}

TEST_CASE("Operators that group by accident are warnings, and a lambda's reach is not") {
  CHECK(flaws_in(decide_antlr("e: e '+' e | minus | ID;\nminus: '-' e;")) ==
        Lines{"groups-by-accident missing precedence: - (a + b)"});
  CHECK(flaws_in(decide_antlr("e: e '+' e | lambda | ID;\nlambda: ID '->' e;")) ==
        Lines{"settled missing precedence: a -> (b + c)"});
  CHECK(flaws_in(decide_antlr("e: t ('-' e)*;\nt: ID;")) ==
        Lines{"groups-by-accident missing associativity: a - [e b - c]"});
}

TEST_CASE("What the tool settles as anyone would want is only information") {
  const auto worst = [](std::string_view rules) { return decide_antlr(rules).verdicts.flaws.at(0).harm; };
  CHECK(worst("s: 'if' s | 'if' s 'else' s | 'go';") == Harm::Settled);
  CHECK(worst("s: 'if' s 'else' s | 'if' s | 'go';") == Harm::Open);
  CHECK(worst("s: '-' '-' | sign sign;\nsign: '+' | '-' | '*' | '/';") == Harm::Settled);
  CHECK(worst("sum: power ('+' power)*;\npower: ID ('^' sum)?;") == Harm::GroupsByAccident);
}

TEST_CASE("The tool's reading is named unless a predicate chooses") {
  CHECK(!decide_antlr("s: {p()}? ID | v;\nv: ID;").verdicts.flaws.at(0).chosen);
  CHECK(decide_antlr("s: (ID | v) end EOF;\nv: ID;\nend: {p()}? ';';").verdicts.flaws.at(0).chosen == 0);
}

TEST_CASE("An alternative that never wins is worse than one that only overlaps") {
  const Decided decided =
      decide_antlr("s: t | u;\nt: 'x' (ID | NUM) | 'x' n;\nn: ID;\nu: 'y' ID | 'y' v;\nv: ID | NUM;");
  REQUIRE(decided.verdicts.flaws.size() == 2);
  CHECK(decided.verdicts.flaws[0].harm == Harm::NeverWins);
  CHECK(decided.verdicts.flaws[1].harm == Harm::Open);
}

TEST_CASE("bison's reading is named, and comes first") {
  const Decided decided("%token N\n%%\ns : e ';' ;\ne : e '-' e | N ;\n", "test.y");
  CHECK(decided.verdicts.flaws.at(0).chosen == 0);
  CHECK(decided.message().find("reads as  N - (N - N)  ← bison takes this\n") != std::string::npos);
  CHECK(!Decided("E -> E - E | n\n").verdicts.flaws.at(0).chosen);
}

TEST_CASE("No cause names a word that was made up for the witness") {
  const Decided decided = decide_antlr("s: 'do' s ID? | 'go';");
  CHECK(decided.verdicts.flaws.at(0).cause.title == "dangling end");
}

TEST_CASE("A headline is short, and no name in it is cut") {
  const std::string name(70, 'x');
  const Decided decided(fmt::format("S -> A{0} | B{0}\nA{0} -> a\nB{0} -> a\n", name));
  CHECK(decided.message().starts_with("`S` is ambiguous (overlapping alternatives).\n`A" + name + "` and `B" + name));
  CHECK(decided.message().find("…") == std::string::npos);
}

TEST_CASE("An id outlasts layout, the order of rules, and edits elsewhere") {
  const std::set<uint64_t> ids = ids_in("S -> E | if S | if S else S\nE -> E + E | T\nT -> n\n");
  CHECK(ids.size() == 2);
  CHECK(ids_in("# moved\nS -> E\n   | if S\n   | if S else S\nT -> n | ( S )\nE  ->  E + E  |  T\n") == ids);
  CHECK(ids_in("S -> E | if S | if S else S\nE -> E - E | T\nT -> n\n") != ids);
}

TEST_CASE("@ambiguous(only) accepts the flaw that its text shows, and no other") {
  const std::string rules = "\nS -> if S | if S else S | x | ( S ) | ( x )\n";
  for (const char* text : {"if if x else x", "if if if x else x", "( if if x else if x )"}) {
    const Decided decided(fmt::format("# @ambiguous(only) {}{}", text, rules));
    REQUIRE(decided.verdicts.diagnostics.size() == 1);
    CHECK(decided.message().find("the text  ( x )") != std::string::npos);
  }
  CHECK(Decided("# @ambiguous(only) ( x )\n# @ambiguous(only) if if x else x" + rules).verdicts.diagnostics.empty());
  for (const char* text : {"x", "x x"}) {
    const Decided decided(fmt::format("# @ambiguous(only) {}{}", text, rules));
    CHECK(decided.reported(Severity::Warning).size() == 2);
    CHECK(decided.reported(Severity::Information) == Lines{"1:3 no-effect"});
  }
}

TEST_CASE("On random grammars, a flaw's witness in a tag accepts that flaw") {
  std::mt19937 random(15);
  size_t flaws = 0;
  for (int round = 0; round < 40; ++round) {
    std::string rules;
    for (const char rule : {'S', 'A'}) {
      rules += fmt::format("{} -> a", rule);
      for (int alternative = 0; alternative < 3; ++alternative) {
        rules += " |";
        for (size_t item = 0, count = 1 + random() % 3; item < count; ++item) rules += {' ', "SAabc"[random() % 5]};
      }
      rules += '\n';
    }
    INFO(rules);
    const DecideOptions options{.budget = 0.02};
    const Decided decided(rules, "test.g", options);
    if (decided.verdicts.flaws.empty()) continue;
    const Flaw& last = decided.verdicts.flaws.back();
    const Decided tagged(fmt::format("# @ambiguous(only, from={}) {}\n{}", decided.grammar().symbol(last.rule()).name,
                                     *last.witness.text, rules),
                         "test.g", options);
    const auto same = std::ranges::find(tagged.verdicts.flaws, last.id, &Flaw::id);
    REQUIRE(same != tagged.verdicts.flaws.end());
    CHECK(same->is_accepted());
    ++flaws;
  }
  CHECK(flaws > 20);
}

}  // namespace
}  // namespace earley::testing
