#include <doctest/doctest.h>

#include "engine/grammar/lr/automaton.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

LrAutomaton automaton_of(const Grammar& grammar, LrAutomaton::Unproductive unproductive = {}) {
  StepBudget budget(kMaxLrSteps);
  return *LrAutomaton::build(grammar, grammar.entries, budget, unproductive);
}

size_t states_in_conflict(const LrAutomaton& automaton) {
  size_t count = 0;
  for (const LrState state : automaton.states()) count += automaton.has_conflict(state) ? 1 : 0;
  return count;
}

bool runs_to_the_end(const Grammar& grammar, const LrAutomaton& automaton, std::span<const SymbolId> tokens) {
  for (std::vector<LrState> stack{0};;) {
    const SymbolId next = tokens.empty() ? kEndOfInput : tokens.front();
    if (tokens.empty() && automaton.accepts(stack.back())) return true;
    SymbolId read = kNone;
    for (const uint32_t reduction : automaton.reductions(stack.back())) {
      if (!has_bit(automaton.look_ahead(reduction), next)) continue;
      const Production& production = grammar.production(automaton.production(reduction));
      stack.resize(stack.size() - production.length);
      read = production.lhs;
    }
    if (read == kNone) {
      if (!has_bit(automaton.shifts(stack.back()), next)) return false;
      read = next;
      tokens = tokens.subspan(1);
    }
    stack.push_back(automaton.go(stack.back(), read));
  }
}

}  // namespace

TEST_CASE("The textbook's LR automata") {
  const auto sums = load("E -> E + T | T\nT -> T * F | F\nF -> ( E ) | n\n");
  CHECK(automaton_of(sums->grammar()).state_count() == 12);

  const auto not_slr = load("S -> L eq R | R\nL -> * R | id\nR -> L\n");
  CHECK(automaton_of(not_slr->grammar()).state_count() == 10);
  CHECK(states_in_conflict(automaton_of(not_slr->grammar())) == 0);

  const auto not_lalr = load("S -> a A d | b B d | a B e | b A e\nA -> c\nB -> c\n");
  CHECK(states_in_conflict(automaton_of(not_lalr->grammar())) == 1);
}

TEST_CASE("Unproductive rules stay in the automaton unless they are dropped") {
  const auto language = load("S -> a | A U\nA -> a\nU -> B U\nB -> b | b\n");
  CHECK(states_in_conflict(automaton_of(language->grammar())) == 1);
  CHECK(automaton_of(language->grammar(), LrAutomaton::Unproductive::Drop).state_count() == 3);
}

TEST_CASE("An automaton past its budget is not built") {
  const auto language = load("E -> E + E | n\n");
  StepBudget budget(10);
  CHECK(!LrAutomaton::build(language->grammar(), language->grammar().entries, budget));
}

TEST_CASE("An automaton with no conflict accepts just the grammar's sentences") {
  std::mt19937 random(1);
  for (int deterministic = 0; deterministic < 300;) {
    const Grammar grammar = random_grammar(random);
    const LrAutomaton automaton = automaton_of(grammar, LrAutomaton::Unproductive::Drop);
    if (states_in_conflict(automaton) > 0) continue;
    ++deterministic;
    for (const auto& tokens : all_sequences(grammar, 4)) {
      const std::string count = runs_to_the_end(grammar, automaton, tokens) ? "1" : "0";
      REQUIRE_MESSAGE(brute_force_count(grammar, grammar.start, tokens) == count, to_text(grammar));
    }
  }
}

}  // namespace earley::testing
