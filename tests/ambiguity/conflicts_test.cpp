#include "engine/ambiguity/conflicts/conflicts.h"

#include <doctest/doctest.h>

#include "engine/ambiguity/conflicts/search.h"
#include "engine/grammar/ll/tables.h"
#include "engine/grammar/lr/tables.h"
#include "engine/grammar/relations.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

Grammar with_random_levels(Grammar grammar, std::mt19937& random) {
  grammar.ranks.resize(grammar.terminal_count());
  for (SymbolId terminal = 1; terminal < grammar.terminal_count(); ++terminal) {
    if (random() % 2 == 0) grammar.ranks[terminal] = {terminal, static_cast<Associativity>(random() % 3)};
  }
  return grammar;
}

/// Runs every short sentence through the tables, which shows the conflicts that are ambiguities on one of them.
std::vector<bool> ambiguous_on_short_sentences(const ParserTables& tables) {
  Evidence evidence(tables);
  for (const std::vector<SymbolId>& sentence : all_sequences(tables.grammar(), 5)) {
    StepBudget budget(20'000);
    evidence.run({tables.starts().front(), sentence}, {}, 0, budget);
  }
  std::vector<bool> found;
  for (const ConflictEvidence& each : evidence.all())
    found.push_back(each.cause == ExplainedConflict::Cause::Ambiguity);
  return found;
}

TEST_CASE("a conflict that is called an ambiguity has a sentence with two trees, and one that is cleared has none") {
  std::mt19937 random(3);
  std::map<ExplainedConflict::Cause, int> counts;
  for (int round = 0; round < 250; ++round) {
    const Grammar plain = random_grammar(random, {.rules = 3});
    if (!productive_symbols(plain)[plain.start] || std::ranges::count(nullable_symbols(plain), true) > 1) continue;
    const Grammar grammar = round % 3 == 0 ? with_random_levels(plain, random) : plain;
    std::shared_ptr<const ParserTables> tables =
        LrTables::build(grammar, {grammar.start}, {round % 2 == 0 ? LrMethod::Lalr : LrMethod::Slr});
    if (round % 5 == 0) tables = LlTables::build(grammar, grammar.start);
    Evidence evidence(*tables);
    if (evidence.all().empty()) continue;
    StepBudget budget(300'000);
    search_conflicts(evidence, {}, false, budget);
    const bool is_any_cleared = std::ranges::any_of(
        evidence.all(), [](const ConflictEvidence& each) { return each.cause > ExplainedConflict::Cause::Ambiguity; });
    const std::vector<bool> is_ambiguous = is_any_cleared ? ambiguous_on_short_sentences(*tables) : std::vector<bool>();
    for (size_t index = 0; index < evidence.all().size(); ++index) {
      const ConflictEvidence& each = evidence.all()[index];
      INFO(to_text(grammar), "in round ", round, ", conflict ", index);
      ++counts[each.cause];
      if (each.cause > ExplainedConflict::Cause::Ambiguity) REQUIRE(!is_ambiguous[index]);
      if (each.lost) REQUIRE(brute_force_count(plain, plain.start, each.lost->sentence.tokens) != "0");
      if (each.cause != ExplainedConflict::Cause::Ambiguity) continue;
      const std::string count = brute_force_count(plain, plain.start, each.examples[0]->sentence.tokens);
      REQUIRE((count != "0" && count != "1"));
    }
  }
  CHECK(counts[ExplainedConflict::Cause::Ambiguity] > 50);
  CHECK(counts[ExplainedConflict::Cause::LookAhead] > 10);
  CHECK(counts[ExplainedConflict::Cause::Merging] > 0);
}

TEST_CASE("IELR(1) tables parse as canonical ones do") {
  std::mt19937 random(4);
  int unlike_lalr = 0;
  for (int round = 0; round < 600; ++round) {
    const Grammar grammar = with_random_levels(random_grammar(random, {.rules = 3, .alternatives = 4}), random);
    const auto build = [&](LrMethod method) { return LrTables::build(grammar, {grammar.start}, {method}); };
    const std::array tables{build(LrMethod::Lalr), build(LrMethod::Ielr), build(LrMethod::Canonical)};
    if (tables[0]->automaton().state_count() == tables[2]->automaton().state_count()) continue;
    for (const std::vector<SymbolId>& sentence : all_sequences(grammar, 4)) {
      const auto accepts = [&](size_t index) { return ParserRun(*tables[index], grammar.start).accepts(sentence); };
      INFO(to_text(grammar), "in round ", round);
      REQUIRE(accepts(1) == accepts(2));
      unlike_lalr += accepts(0) == accepts(1) ? 0 : 1;
    }
  }
  CHECK(unlike_lalr > 0);
}

}  // namespace
}  // namespace earley::testing
