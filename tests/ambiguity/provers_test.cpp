// Each prover alone, against an enumeration of all short sentences that shares nothing with it.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "engine/ambiguity/candidate.h"
#include "engine/ambiguity/lr_proofs.h"
#include "engine/ambiguity/overlap.h"
#include "engine/ambiguity/pair_walk.h"
#include "tests/ambiguity/decided.h"

namespace earley::testing {
namespace {

/// By symbol: whether some sentence of up to `longest` tokens has two trees that differ at the root.
class EnumeratedSources {
 public:
  EnumeratedSources(const Grammar& grammar, size_t longest)
      : grammar_(grammar), longest_(longest), sentences_(grammar.symbol_count()), is_source_(grammar.symbol_count()) {
    for (const SymbolId terminal : grammar.terminals()) sentences_[terminal] = {{terminal, 1}};
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (const SymbolId symbol : grammar.nonterminals()) {
        std::vector<Sentence> all;
        for (const ProductionId id : grammar.productions_of(symbol)) {
          std::ranges::copy(sentences_of(id), std::back_inserter(all));
        }
        keep_distinct(all, symbol);
        has_grown = has_grown || all.size() > sentences_[symbol].size();
        sentences_[symbol] = all;
      }
    }
  }

  bool operator[](SymbolId symbol) const { return is_source_[symbol]; }

 private:
  /// Three bits a token, and the number of tokens.
  using Sentence = std::pair<uint32_t, uint32_t>;

  std::vector<Sentence> sentences_of(ProductionId production) {
    const auto rhs = grammar_.rhs(production);
    if (std::ranges::any_of(rhs, [&](SymbolId symbol) { return sentences_[symbol].empty(); })) return {};
    std::vector<Sentence> prefixes{{0, 0}};
    for (const SymbolId symbol : rhs) {
      std::vector<Sentence> longer;
      for (const Sentence& prefix : prefixes) {
        for (const auto& [tokens, length] : sentences_[symbol]) {
          if (prefix.second + length > longest_) continue;
          longer.emplace_back(prefix.first << (3 * length) | tokens, prefix.second + length);
        }
      }
      keep_distinct(longer, grammar_.production(production).lhs);
      prefixes = longer;
    }
    return prefixes;
  }

  void keep_distinct(std::vector<Sentence>& sentences, SymbolId symbol) {
    std::ranges::sort(sentences);
    const auto end = std::unique(sentences.begin(), sentences.end());
    if (end != sentences.end()) is_source_[symbol] = true;
    sentences.erase(end, sentences.end());
  }

  const Grammar& grammar_;
  size_t longest_;
  std::vector<std::vector<Sentence>> sentences_;
  std::vector<bool> is_source_;
};

struct Subject {
  Subject(const Grammar& whole, View view)
      : grammar(extract_part(whole, productive_symbols(whole), whole.entries, view)),
        automaton(*LrAutomaton::build(grammar, grammar.entries, budget)),
        actions(grammar, automaton) {}

  StepBudget budget{kMaxLrSteps};
  Grammar grammar;
  LrAutomaton automaton;
  SettledActions actions;
};

/// Gives the start symbol a twin that only the tokens around it tell apart, which is where LR(1) beats LALR(1).
Grammar with_twin_start(const Grammar& grammar, std::mt19937& random) {
  GrammarBuilder builder(grammar);
  const SymbolId twin = builder.add_symbol({.name = "Twin"});
  const SymbolId top = builder.add_symbol({.name = "Top"});
  for (const ProductionId id : grammar.productions()) {
    builder.add_production(grammar.production(id), grammar.rhs(id));
    if (grammar.production(id).lhs == grammar.start) builder.add_production({.lhs = twin}, grammar.rhs(id));
  }
  const auto terminal = [&] { return static_cast<SymbolId>(1 + random() % (grammar.terminal_count() - 1)); };
  for (const SymbolId before : {terminal(), terminal()}) {
    for (const SymbolId middle : {grammar.start, twin})
      builder.add_production({.lhs = top}, std::array{before, middle, terminal()});
  }
  Grammar result = std::move(builder).build();
  result.entries = {result.start = top};
  return result;
}

struct Attack {
  Grammar grammar;
  std::vector<bool> sources;
};

const std::vector<Attack>& attacks() {
  static const std::vector<Attack> all = [] {
    constexpr std::array<GrammarShape, 4> kShapes{{{2, 3, 3, 3}, {3, 4, 2, 4}, {4, 5, 3, 3}, {3, 6, 2, 3}}};
    std::mt19937 random(4);
    std::vector<Attack> made;
    while (made.size() < random_grammar_count()) {
      const GrammarShape shape = kShapes[made.size() % kShapes.size()];
      Attack attack{random_grammar(random, shape)};
      if (!productive_symbols(attack.grammar)[attack.grammar.start]) continue;
      if (made.size() % 5 == 0) attack.grammar = with_twin_start(attack.grammar, random);
      const EnumeratedSources sources(attack.grammar, shape.terminals == 2 ? 6 : 5);
      for (SymbolId id = 0; id < attack.grammar.symbol_count(); ++id) attack.sources.push_back(sources[id]);
      made.push_back(std::move(attack));
    }
    return made;
  }();
  return all;
}

/// Checks that no source is cleared. Returns how many grammars with a conflict the prover proves.
template <typename Prover>
size_t attack(View view, Prover&& suspects_of) {
  size_t proved = 0;
  for (const auto& [grammar, sources] : attacks()) {
    Subject subject(grammar, view);
    const std::optional<Suspects> suspects = suspects_of(subject);
    if (!suspects) continue;
    bool is_proved = true;
    for (const SymbolId symbol : subject.grammar.nonterminals()) {
      const SymbolId written = subject.grammar.symbol(symbol).written;
      if (sources[written] && !(*suspects)[symbol]) FAIL(grammar.symbol(written).name, " in\n", to_text(grammar));
      is_proved = is_proved && !(*suspects)[symbol];
    }
    if (is_proved && !subject.actions.states_in_conflict().empty()) ++proved;
  }
  return proved;
}

std::optional<Suspects> walk(Subject& subject, uint32_t depth, std::vector<PairWalk::Lead>& leads) {
  StepBudget budget(15'000);
  const WalkTables tables(subject.grammar, subject.automaton, budget);
  PairWalk pair_walk(tables, depth);
  if (pair_walk.advance(budget, leads) != PairWalk::Status::Finished) return std::nullopt;
  return pair_walk.suspects();
}

}  // namespace

TEST_CASE("A part has one terminal for all that its rules do not tell apart") {
  const auto terminals_kept = [](std::string_view text, const std::string& path = "test.g") {
    const auto language = load(text, path);
    const Grammar& whole = language->grammar();
    const Grammar part = extract_part(whole, productive_symbols(whole), whole.entries, View::Forward);
    std::string names;
    for (SymbolId id = 1; id < part.terminal_count(); ++id) names += whole.symbol(part.symbol(id).written).name;
    return names;
  };
  CHECK(terminals_kept("S -> N V\nN -> a | b | c | d\nV -> d | c | e | f\n") == "ace");
  CHECK(terminals_kept("S -> N b\nN -> a | b | c | d | d\n") == "bad");
  CHECK(terminals_kept("%token A B C D\n%left B\n%%\ns : A | B | C %prec B | D ;\n", "test.y") == "ABC");
}

TEST_CASE("LALR(1) clears no source, and no grammar with a conflict") {
  for (const View view : {View::Forward, View::Reversed}) {
    const auto suspects = [](Subject& subject) {
      return conflict_suspects(subject.grammar, subject.automaton, subject.budget)->open;
    };
    CHECK(attack(view, suspects) == 0);
  }
}

TEST_CASE("LR(1) proves no ambiguous grammar") {
  for (const View view : {View::Forward, View::Reversed}) {
    const auto suspects = [](Subject& subject) -> std::optional<Suspects> {
      if (!is_lr1(subject.grammar, subject.automaton, subject.budget)) return std::nullopt;
      return Suspects(subject.grammar.symbol_count());
    };
    CHECK(attack(view, suspects) > 0);
  }
}

TEST_CASE("The overlap test clears no source") {
  CHECK(attack(View::Forward, [](Subject& subject) { return overlap_suspects(subject.grammar, subject.budget); }) > 50);
}

TEST_CASE("A finished walk clears no source") {
  for (const auto& [view, depth] : {std::pair(View::Forward, 1U), {View::Reversed, 2U}, {View::Forward, 4U}}) {
    std::vector<PairWalk::Lead> leads;
    CHECK(attack(view, [&, limit = depth](Subject& subject) { return walk(subject, limit, leads); }) > 50);
  }
}

TEST_CASE("A walk's leads have two trees") {
  size_t checked = 0;
  for (const Attack& attack : std::span(attacks()).first(2000)) {
    Subject subject(attack.grammar, View::Forward);
    std::vector<PairWalk::Lead> leads;
    walk(subject, 100, leads);
    const FullSentences sentences(subject.grammar, {});
    for (const PairWalk::Lead& lead : leads) {
      const auto is_always_empty = [&](SymbolId symbol) { return sentences.of(std::span(&symbol, 1))->empty(); };
      const std::vector<SymbolId> tokens = *sentences.of(lead.form);
      if (tokens.size() > 8 || std::ranges::any_of(lead.form, is_always_empty)) continue;
      const std::string count = brute_force_count(subject.grammar, lead.symbol, tokens);
      if (count == "0" || count == "1") FAIL(to_text(attack.grammar));
      ++checked;
    }
  }
  CHECK(checked > 500);
}

}  // namespace earley::testing
