#include "engine/grammar/precedence.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "engine/ambiguity/surviving_trees.h"
#include "engine/analysis/lost_sentence.h"
#include "engine/earley/count.h"
#include "engine/grammar/lr/actions.h"
#include "tests/support/fixtures.h"
#include "tests/support/views.h"

namespace earley::testing {
namespace {

std::optional<Grammar> with_precedence(const Grammar& grammar) {
  return apply_declared_precedence(grammar, LrTables::build(grammar, {grammar.start}, {}).get(), grammar.start);
}

LrAutomaton automaton_for(const Grammar& grammar) {
  StepBudget budget(kMaxLrSteps);
  return *LrAutomaton::build(grammar, {&grammar.start, 1}, budget, LrAutomaton::Unproductive::Drop);
}

ConflictCounts conflicts_left(std::string_view text) {
  const auto language = load(text, "test.y");
  const LrAutomaton automaton = automaton_for(language->grammar());
  return SettledActions(language->grammar(), automaton).counts();
}

/// Tries every action that is left, and counts the ways to accept. Nothing if that does not end soon.
std::optional<uint64_t> count_lr_parses(const Grammar& grammar, const LrAutomaton& automaton,
                                        const SettledActions& actions, std::span<const SymbolId> sentence) {
  uint64_t accepted = 0;
  std::vector<std::pair<std::vector<LrState>, size_t>> pending{{{0}, 0}};
  for (int step = 0; step < 300 && !pending.empty(); ++step) {
    auto [stack, position] = std::move(pending.back());
    pending.pop_back();
    const SymbolId next = position < sentence.size() ? sentence[position] : kEndOfInput;
    if (next == kEndOfInput && automaton.accepts(stack.back())) ++accepted;
    for (const uint32_t reduction : automaton.reductions(stack.back())) {
      if (!has_bit(actions.look_ahead(reduction), next)) continue;
      const Production& production = grammar.production(automaton.production(reduction));
      std::vector<LrState> reduced(stack.begin(), stack.end() - production.length);
      reduced.push_back(automaton.go(reduced.back(), production.lhs));
      pending.emplace_back(std::move(reduced), position);
    }
    if (has_bit(actions.shifts(stack.back()), next)) {
      stack.push_back(automaton.go(stack.back(), next));
      pending.emplace_back(std::move(stack), position + 1);
    }
  }
  return pending.empty() ? std::optional(accepted) : std::nullopt;
}

Grammar with_random_precedence(const Grammar& plain, std::mt19937& random) {
  GrammarBuilder builder(plain);
  for (const ProductionId id : plain.productions()) {
    Production production = plain.production(id);
    if (random() % 3 == 0) production.precedence = 1 + random() % (plain.terminal_count() - 1);
    builder.add_production(production, plain.rhs(id));
  }
  Grammar grammar = std::move(builder).build();
  const auto offset = random() % 4;
  grammar.ranks.resize(1);
  while (grammar.ranks.size() < grammar.terminal_count()) {
    const auto level = static_cast<uint32_t>(random() % 3);
    grammar.ranks.push_back({random() % 6 == 0 ? kNone : level, static_cast<Associativity>((level + offset) % 4)});
  }
  return grammar;
}

std::vector<Tree> trees_of(const Forest& forest) {
  std::vector<Tree> trees(count_trees(forest).clamped);
  for (size_t index = 0; index < trees.size(); ++index) trees[index] = Trees(forest).at(index);
  return trees;
}

constexpr std::string_view kCalculator = R"(%nonassoc '<'
%left '+' '-'
%left '*'
%precedence NEG
%right '^'
%%
e: e '<' e | e '+' e | e '-' e | e '*' e | e '^' e | '-' e %prec NEG | e '?' e | 'n';)";

TEST_CASE("levels and associativity leave one tree") {
  const auto language = load(kCalculator, "test.y");
  CHECK(grouping(*language, "n + n * n") == "n + (n * n)");
  CHECK(grouping(*language, "n - n + n") == "(n - n) + n");
  CHECK(grouping(*language, "n ^ n ^ n") == "n ^ (n ^ n)");
  CHECK(grouping(*language, "- n * n") == "(- n) * n");
  CHECK(grouping(*language, "- n ^ n") == "- (n ^ n)");
  CHECK(grouping(*language, "n < n < n") == "0 parses");
  CHECK(grouping(*language, "n ? n + n") == "2 parses");
}

TEST_CASE("what precedence removes depends on the start") {
  const auto language = load("%left 'a' 'b'\n%%\ns: x 'b' 'c' | y; y: 'a' 'b' 'd'; x: 'a';", "test.y");
  CHECK(grouping(*language, "a b d") == "0 parses");
  CHECK(grouping(*language, "a b d", {.start = language->grammar().find_rule("y")}) == "a b d");
  CHECK(grouping(*language, "a b c") == "a b c");
}

TEST_CASE("a rule has the precedence of its last token, or with %no-default-prec none") {
  CHECK(parses(*load("%left '+'\n%%\ne: e '+' 'x' e | 'n';", "test.y"), "n + x n + x n") == "2");
  CHECK(parses(*load("%no-default-prec\n%left '+'\n%%\ne: e '+' e | 'n';", "test.y"), "n + n + n") == "2");
  CHECK(parses(*load("%no-default-prec\n%left '+'\n%%\ne: e '+' e %prec '+' | 'n';", "test.y"), "n + n + n") == "1");
}

TEST_CASE("the conflicts that are left are counted as %expect counts them") {
  CHECK(conflicts_left("%%\ne: e '+' e | e '*' e | 'n';") == ConflictCounts{4, 0});
  CHECK(conflicts_left("%left '+' '*'\n%%\ne: e '+' e | e '*' e | 'n';") == ConflictCounts{0, 0});
  CHECK(conflicts_left("%precedence '+'\n%%\ne: e '+' e | 'n';") == ConflictCounts{1, 0});
  CHECK(conflicts_left("%%\ns: a | b | c; a: 'x'; b: 'x'; c: 'x';") == ConflictCounts{0, 2});
  CHECK(conflicts_left("%%\ns: s | 'x';") == ConflictCounts{1, 0});
  CHECK(conflicts_left("%left 'a' 'b'\n%%\ns: x 'b' | 'a' 'b' y; x: 'a'; y: 'c' | 'c';") == ConflictCounts{0, 0});
}

TEST_CASE("the declaration that lost a sentence is named") {
  const auto check = [](std::string_view grammar, std::string_view text, std::string_view line,
                        std::string_view words) {
    const auto language = load(grammar, "test.y");
    const auto lost = declaration_that_rejects(*language, text);
    REQUIRE(lost);
    CHECK(language->syntax().text_at(lost->where) == line);
    CHECK_MESSAGE(lost->message.find(words) != std::string::npos, lost->message);
  };
  check(kCalculator, "n + n * n < n < n", "%nonassoc '<'", "forbids '<' after '<'");
  check("%left 'a' 'b'\n%%\ns: x 'b' 'c' | 'a' 'b' 'd'; x: 'a';", "a b d", "%left 'a' 'b'", "finish `x` where");
  check("%right 'a' 'b'\n%%\ns: x 'b' 'c' | 'a' 'b' 'd'; x: 'a';", "a b c", "%right 'a' 'b'", "read 'b' where");
  CHECK(!declaration_that_rejects(*load(kCalculator, "test.y"), "n + + n"));
}

TEST_CASE("states in which a rule behaves alike share one copy of it") {
  const auto language =
      load("%left '+'\n%left '*'\n%%\ns: 'a' e | 'b' e | 'c' '(' e ')'; e: e '+' e | e '*' e | 'n';", "test.y");
  const Grammar& written = language->grammar();
  CHECK(with_precedence(written)->symbol_count() == written.symbol_count() + 2);
}

TEST_CASE("the transformed grammar has the parses of a nondeterministic LR parser") {
  std::mt19937 random(1);
  int changed_counts = 0;
  for (int round = 0; round < 1500; ++round) {
    const Grammar grammar = with_random_precedence(random_grammar(random, {.alternatives = 4}), random);
    const std::optional<Grammar> transformed = with_precedence(grammar);
    if (!transformed) continue;
    const LrAutomaton automaton = automaton_for(grammar);
    const SettledActions actions(grammar, automaton);
    Parser plain(grammar);
    Parser parser(*transformed);
    for (const auto& sentence : all_sequences(grammar, 5)) {
      const std::optional<uint64_t> expected = count_lr_parses(grammar, automaton, actions, sentence);
      if (!expected) break;
      const auto count = [&](Parser& with) {
        return count_trees(with.parse(TokenStream::of(sentence), grammar.start).forest).clamped;
      };
      INFO(to_text(grammar), "in round ", round);
      REQUIRE(count(parser) == *expected);
      changed_counts += count(plain) == *expected ? 0 : 1;
    }
  }
  CHECK(changed_counts > 1000);
}

TEST_CASE("a tree that surely survives is one of the transformed grammar's") {
  std::mt19937 random(2);
  int sure = 0;
  int lost = 0;
  for (int round = 0; round < 600; ++round) {
    const Grammar grammar = with_random_precedence(random_grammar(random, {.alternatives = 4}), random);
    const std::optional<Grammar> transformed = with_precedence(grammar);
    if (!transformed) continue;
    std::array parsers{Parser(grammar), Parser(*transformed)};
    for (const auto& sentence : all_sequences(grammar, 4)) {
      const Forest all = parsers[0].parse(TokenStream::of(sentence), grammar.start).forest;
      const uint64_t count = count_trees(all).clamped;
      if (count == 0 || count > 20) continue;
      const std::vector<Tree> left = trees_of(parsers[1].parse(TokenStream::of(sentence), grammar.start).forest);
      for (const Tree& tree : trees_of(all)) {
        StepBudget budget(kMaxLrSteps);
        const bool is_sure = surely_survives_precedence(grammar, tree, budget);
        const bool is_left = std::ranges::count(left, tree) > 0;
        REQUIRE_MESSAGE((is_left || !is_sure), to_text(grammar), "in round ", round);
        sure += is_sure ? 1 : 0;
        lost += is_left ? 0 : 1;
      }
    }
  }
  CHECK(sure > 300);
  CHECK(lost > 300);
}

}  // namespace
}  // namespace earley::testing
