#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

using Lines = std::vector<std::string>;

/// The derivation, or "no".
std::string why(std::string_view text, Fact fact, std::string_view rule) {
  const auto language = load(text);
  const SymbolId symbol = language->grammar().find_rule(rule);
  return language->facts().holds(fact, symbol) ? language->facts().derivation(fact, symbol) : "no";
}

TEST_CASE("each fact comes with its derivation") {
  CHECK(why("A -> B B\nB -> ε", Fact::Nullable, "A") == "A ⇒ B B ⇒* ε");
  CHECK(why("E -> E + n | n", Fact::LeftRecursive, "E") == "E ⇒ E + n");
  CHECK(why("E -> E + n | n", Fact::RightRecursive, "E") == "no");
  CHECK(why("A -> a B | a\nB -> b A", Fact::RightRecursive, "A") == "A ⇒ a B ⇒ a b A");
  CHECK(why("S -> a S N | b\nN -> ε", Fact::RightRecursive, "S") == "S ⇒ a S N ⇒* a S");
  CHECK(why("S -> N S a | b\nN -> ε", Fact::LeftRecursive, "S") == "S ⇒ N S a ⇒* S a");
  CHECK(why("A -> B | a\nB -> A", Fact::Cyclic, "A") == "A ⇒ B ⇒ A");
  CHECK(why("S -> x A\nA -> B y\nB -> b", Fact::Reachable, "B") == "S ⇒ x A ⇒ x B y");
  CHECK(why("S -> x A\nA -> A y | z", Fact::Productive, "S") == "S ⇒ x A ⇒ x z");
}

TEST_CASE("repetition is no recursion, and helpers stay out of derivations") {
  CHECK(why("start: \"a\"+ b*\nb: \"b\"", Fact::LeftRecursive, "start") == "no");
  CHECK(why("start: (\"a\"?)*", Fact::Cyclic, "start") == "no");
  CHECK(why("start: \"a\"+ (\",\" start)? \";\"*", Fact::RightRecursive, "start") == R"(start ⇒ "a" "," start)");
}

TEST_CASE("FIRST and FOLLOW agree with the sets that the parser uses") {
  std::mt19937 random(11);
  int compared = 0;
  for (int round = 0; round < 1000; ++round) {
    const Grammar grammar = random_grammar(random);
    const Facts facts(grammar);
    const std::vector<bool> nullable = nullable_symbols(grammar);
    const BitMatrix first = first_sets(grammar, nullable, 64);
    const BitMatrix follow = follow_sets(grammar, nullable, first, grammar.entries);
    bool all_reachable = true;
    for (const SymbolId rule : grammar.nonterminals()) all_reachable &= facts.holds(Fact::Reachable, rule);
    if (!all_reachable) continue;
    ++compared;
    INFO(to_text(grammar));
    for (const SymbolId rule : grammar.nonterminals()) {
      const auto members = [](ConstBits bits) {
        std::vector<SymbolId> terminals;
        for_each_bit(bits, [&](SymbolId terminal) { terminals.push_back(terminal); });
        return terminals;
      };
      REQUIRE(facts.first(rule) == members(first[rule]));
      REQUIRE(facts.follow(rule) == members(follow[rule]));
    }
  }
  CHECK(compared > 300);
}

TEST_CASE("FIRST and FOLLOW have derivations too") {
  const auto language = load("S -> A N B\nA -> x C\nC -> c\nN -> ε\nB -> b y\nU -> C u");
  const Facts& facts = language->facts();
  const SymbolId start = language->grammar().start;
  const SymbolId inner = language->grammar().find_rule("C");
  REQUIRE(facts.follow(inner).size() == 1);
  CHECK(facts.follow_derivation(inner, facts.follow(inner)[0]) == "S ⇒* x C b y");
  CHECK(facts.first_derivation(start, facts.first(start)[0]) == "S ⇒ A N B ⇒ x C N B");
}

TEST_CASE("useless rules are reported") {
  const auto language = load("S -> a | L\nL -> x L\nU -> u");
  CHECK(summary(*language, language->diagnostics()) == Lines{"2:1 unproductive-rule", "3:1 unreachable-rule"});
}

TEST_CASE("a long chain of rules, and a shortest sentence of 2^80 tokens, have short derivations") {
  std::string chain;
  for (int rule = 0; rule < 50'000; ++rule) chain += fmt::format("A{} -> x A{}\n", rule, rule + 1);
  CHECK(why(chain + "A50000 -> A0 | x", Fact::RightRecursive, "A0").size() < 1000);

  std::string doubling;
  for (int rule = 0; rule < 80; ++rule) doubling += fmt::format("A{0} -> A{1} A{1}\n", rule, rule + 1);
  const auto language = load(doubling + "A80 -> x");
  CHECK(language->facts().shortest().length(language->grammar().start) == ShortestSentences::kHuge);
  CHECK(language->facts().derivation(Fact::Productive, language->grammar().start).size() < 200);
}

}  // namespace
}  // namespace earley::testing
