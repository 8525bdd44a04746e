#include <doctest/doctest.h>

#include <algorithm>

#include "engine/earley/ambiguous_spans.h"
#include "engine/earley/count.h"
#include "engine/earley/parse_tables.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

using Sentence = std::vector<SymbolId>;
using Mode = ParseOptions::FastLoop;
using Passes = ParseOptions::Passes;
using Wanted = ParseOptions::Wanted;

/// Offers the tokens of several sentences that share their offsets.
class LatticeScanner : public Scanner {
 public:
  LatticeScanner(std::vector<Token> tokens, uint32_t end, bool exact)
      : tokens_(std::move(tokens)), end_(end), exact_(exact) {}

  void scan(uint32_t offset, Expected expected, std::vector<Token>& found) override {
    if (offset == end_) found.push_back({kEndOfInput, {end_, end_}});
    for (const Token& token : tokens_) {
      if (token.span.begin == offset && expected.contains(token.terminal)) found.push_back(token);
    }
  }
  Span unexpected_at(uint32_t offset) override { return {offset, std::min(offset + 1, end_)}; }
  bool needs_exact_expectation() const override { return exact_; }

 private:
  std::vector<Token> tokens_;
  uint32_t end_;
  bool exact_;
};

std::string describe(const Grammar& grammar, const Sentence& sentence) {
  std::string text = to_text(grammar) + "on:";
  for (const SymbolId terminal : sentence) text += " " + grammar.symbol(terminal).name;
  return text;
}

/// A sentence of the grammar if a short one comes up, else a prefix of one.
Sentence likely_sentence(const Grammar& grammar, std::mt19937& random, size_t longest) {
  Sentence sentence;
  Sentence pending{grammar.start};
  for (int step = 0; step < 80 && !pending.empty() && sentence.size() < longest; ++step) {
    const SymbolId symbol = pending.back();
    pending.pop_back();
    if (grammar.is_terminal(symbol)) {
      if (symbol != kEndOfInput) sentence.push_back(symbol);
      continue;
    }
    const IdRange<ProductionId> choices = grammar.productions_of(symbol);
    const auto rhs = grammar.rhs(choices.first + random() % choices.size());
    pending.insert(pending.end(), rhs.rbegin(), rhs.rend());
  }
  return sentence;
}

std::vector<Sentence> inputs_for(const Grammar& grammar, std::mt19937& random) {
  std::vector<Sentence> inputs = all_sequences(grammar, 2);
  for (int sample = 0; sample < 10; ++sample) inputs.push_back(likely_sentence(grammar, random, 9));
  std::ranges::sort(inputs);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return inputs;
}

Grammar with_vetoes_and_eof(const Grammar& plain, std::mt19937& random) {
  GrammarBuilder builder(plain);
  for (const ProductionId id : plain.productions()) {
    Production production = plain.production(id);
    if (random() % 4 == 0) production.veto = random() % plain.terminal_count();
    Sentence rhs(plain.rhs(id).begin(), plain.rhs(id).end());
    if (random() % 10 == 0) rhs.insert(rhs.begin() + static_cast<int>(random() % (rhs.size() + 1)), kEndOfInput);
    builder.add_production(production, rhs);
  }
  Grammar grammar = std::move(builder).build();
  for (const SymbolId terminal : plain.terminals()) grammar.vetoes.push_back({terminal});
  return grammar;
}

bool is_derivation(const Grammar& grammar, const Tree& tree, const Sentence& sentence) {
  Sentence leaves;
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    const TreeNode& node = tree.nodes[index];
    if (node.is_token()) {
      if (node.symbol != kEndOfInput) leaves.push_back(node.symbol);
      continue;
    }
    Sentence children;
    for (const uint32_t child : tree.children(index)) children.push_back(tree.nodes[child].symbol);
    if (grammar.production(node.production).lhs != node.symbol) return false;
    if (!std::ranges::equal(children, grammar.rhs(node.production))) return false;
  }
  return leaves == sentence;
}

/// What the recognizer says, against the chart's parse and the true count.
void check_recognizer(Parser& parser, const Grammar& grammar, const Sentence& sentence, const Parse& plain,
                      const std::string& expected, Passes passes) {
  const auto parse_for = [&](Wanted wanted, Mode mode) {
    return parser.parse(TokenStream::of(sentence), grammar.start,
                        {.fast_loop = mode, .first_leo_set = 0, .wanted = wanted, .passes = passes});
  };
  const Parse counted = parse_for(Wanted::Count, Mode::Never);
  REQUIRE(counted.outcome == plain.outcome);
  if (!plain.accepted()) {
    if (!grammar.vetoes.empty()) return;
    REQUIRE(counted.rejection.span == plain.rejection.span);
    REQUIRE(counted.rejection.expected == plain.rejection.expected);
    return;
  }
  // It gives up at a cycle, even on a way that leads nowhere.
  const std::string count = count_trees(counted.forest).text;
  REQUIRE((count == expected || (count == "unknown" && expected != "1" && ParseTables(grammar).has_cycle)));
  const Parse some = parse_for(Wanted::SomeTrees, sentence.size() % 2 == 0 ? Mode::Never : Mode::Always);
  REQUIRE(some.forest.root != kNone);
  const Count held = count_trees(some.forest);
  REQUIRE((held.text == expected || count == "unknown"));
  REQUIRE(held.clamped <= count_trees(plain.forest).clamped);
  REQUIRE(smallest_ambiguous_spans(some.forest, 1, 2).empty() == (expected == "1"));
  REQUIRE(is_derivation(grammar, Trees(some.forest).at(std::min<uint64_t>(held.clamped - 1, 3)), sentence));
}

void check_counts_in_every_mode(const Grammar& grammar, std::mt19937& random) {
  Parser parser(grammar);
  for (const Sentence& sentence : inputs_for(grammar, random)) {
    INFO(describe(grammar, sentence));
    const std::string expected = brute_force_count(grammar, grammar.start, sentence);
    const Parse plain =
        parser.parse(TokenStream::of(sentence), grammar.start, {.fast_loop = Mode::Never, .first_leo_set = 0});
    const Parse fast =
        parser.parse(TokenStream::of(sentence), grammar.start, {.fast_loop = Mode::Always, .first_leo_set = 0});
    const Parse blind =
        parser.parse(TokenStream::of(sentence), grammar.start, {.look_ahead = false, .first_leo_set = 0});
    REQUIRE(count_trees(plain.forest).text == expected);
    const Parse late = parser.parse(TokenStream::of(sentence), grammar.start, {.first_leo_set = 3});
    REQUIRE(count_trees(late.forest).text == expected);
    REQUIRE(count_trees(fast.forest).text == expected);
    REQUIRE(count_trees(blind.forest).text == expected);
    check_recognizer(parser, grammar, sentence, plain, expected,
                     sentence.size() % 3 == grammar.item_count() % 3 ? Passes::NotListing : Passes::Listing);
    if (!grammar.vetoes.empty()) continue;
    REQUIRE(fast.rejection.span == plain.rejection.span);
    REQUIRE(fast.rejection.expected == plain.rejection.expected);
    REQUIRE(blind.rejection.span == plain.rejection.span);
  }
}

/// Whether some sentence starts with `prefix`, by brute force on the grammar of prefixes.
bool is_viable_prefix(const Grammar& grammar, const Sentence& prefix) {
  const std::vector<bool> productive = productive_symbols(grammar);
  GrammarBuilder builder(grammar);
  const uint32_t shift = grammar.nonterminals().size();
  for (const SymbolId rule : grammar.nonterminals()) builder.add_symbol({.name = grammar.symbol(rule).name + "'"});
  for (const ProductionId id : grammar.productions()) {
    const auto rhs = grammar.rhs(id);
    builder.add_production(grammar.production(id), rhs);
    if (!std::ranges::all_of(rhs, [&](SymbolId symbol) { return productive[symbol]; })) continue;
    for (size_t length = 0; length <= rhs.size(); ++length) {
      Sentence cut(rhs.begin(), rhs.begin() + static_cast<ptrdiff_t>(length));
      if (length > 0 && !grammar.is_terminal(cut.back())) cut.back() = cut.back() + shift;
      builder.add_production({.lhs = grammar.production(id).lhs + shift}, cut);
    }
  }
  return brute_force_count(std::move(builder).build(), grammar.start + shift, prefix) != "0";
}

TEST_CASE("counts agree with brute force, with and without look-ahead, Leo's links, the fast loop and a forest") {
  std::mt19937 random(1);
  for (int round = 0; round < 4000; ++round) {
    check_counts_in_every_mode(random_grammar(random, {.terminals = round % 2 == 0 ? 2U : 3U}), random);
  }
}

TEST_CASE("counts agree with brute force under vetoes and EOF") {
  std::mt19937 random(2);
  for (int round = 0; round < 2500; ++round) {
    check_counts_in_every_mode(with_vetoes_and_eof(random_grammar(random), random), random);
  }
}

TEST_CASE("a rejection is at the first token that no sentence has, with just the terminals that one has") {
  std::mt19937 random(3);
  for (int round = 0; round < 400; ++round) {
    const Grammar grammar = random_grammar(random);
    Parser parser(grammar);
    for (const Sentence& sentence : all_sequences(grammar, 3)) {
      const Parse parse =
          parser.parse(TokenStream::of(sentence), grammar.start, {.fast_loop = Mode::Always, .first_leo_set = 0});
      if (parse.accepted()) continue;
      INFO(describe(grammar, sentence));
      const Sentence taken(sentence.begin(), sentence.begin() + parse.rejection.span.begin);
      Sentence expected;
      if (brute_force_count(grammar, grammar.start, taken) != "0") expected.push_back(kEndOfInput);
      for (SymbolId terminal = 1; terminal < grammar.terminal_count(); ++terminal) {
        Sentence longer = taken;
        longer.push_back(terminal);
        if (is_viable_prefix(grammar, longer)) expected.push_back(terminal);
      }
      REQUIRE((taken.empty() || !expected.empty()));
      REQUIRE(parse.rejection.expected == expected);
      REQUIRE(parser.expected_after(TokenStream::of(taken), grammar.start) == expected);
      if (taken.size() < sentence.size()) REQUIRE(std::ranges::count(expected, sentence[taken.size()]) == 0);
    }
  }
}

TEST_CASE("a text with several cuts has the trees of all of them") {
  std::mt19937 random(4);
  for (int round = 0; round < 2500; ++round) {
    const Grammar grammar = random_grammar(random);
    const Sentence sentence = likely_sentence(grammar, random, 6);
    const auto end = static_cast<uint32_t>(sentence.size());
    std::vector<Token> tokens = TokenStream::of(sentence).tokens;
    for (int extra = 0; extra < 2 && end > 0; ++extra) {
      const uint32_t begin = random() % end;
      const Token token{static_cast<SymbolId>(1 + random() % 2), {begin, std::min(end, begin + 1 + extra)}};
      if (std::ranges::count(tokens, token) == 0) tokens.push_back(token);
    }
    uint64_t total = 0;
    bool infinite = false;
    std::vector<std::pair<uint32_t, Sentence>> cuts{{0, {}}};
    for (size_t next = 0; next < cuts.size(); ++next) {
      if (cuts[next].first == end) {
        const std::string count = brute_force_count(grammar, grammar.start, cuts[next].second);
        infinite = infinite || count == "infinite";
        total += infinite ? 0 : std::stoull(count);
      }
      for (const Token& token : tokens) {
        if (token.span.begin != cuts[next].first) continue;
        cuts.emplace_back(token.span.end, Sentence(cuts[next].second));
        cuts.back().second.push_back(token.terminal);
      }
    }
    INFO(describe(grammar, sentence));
    Parser parser(grammar);
    for (const auto& [mode, exact] : {std::pair{Mode::Never, false}, {Mode::Always, false}, {Mode::Never, true}}) {
      const Parse parse = parser.parse(std::make_unique<LatticeScanner>(tokens, end, exact), grammar.start,
                                       {.fast_loop = mode, .first_leo_set = 0});
      REQUIRE(count_trees(parse.forest).text == (infinite ? "infinite" : std::to_string(total)));
    }
    const Parse some =
        parser.parse(std::make_unique<LatticeScanner>(tokens, end, true), grammar.start,
                     {.wanted = Wanted::SomeTrees, .passes = round % 2 == 0 ? Passes::Listing : Passes::NotListing});
    const Count held = count_trees(some.forest);
    REQUIRE(std::min<uint64_t>(held.clamped, 2) == (infinite ? 2 : std::min<uint64_t>(total, 2)));
    REQUIRE((held.is_unknown() || held.text == (infinite ? "infinite" : std::to_string(total))));
  }
}

TEST_CASE("numbered trees and readings are different derivations of the sentence") {
  std::mt19937 random(5);
  for (int round = 0; round < 3000; ++round) {
    const Grammar grammar = random_grammar(random);
    const Sentence sentence = likely_sentence(grammar, random, 7);
    const Mode mode = round % 2 == 0 ? Mode::Never : Mode::Always;
    const Parse parse =
        Parser(grammar).parse(TokenStream::of(sentence), grammar.start, {.fast_loop = mode, .first_leo_set = 0});
    if (!parse.accepted()) continue;
    INFO(describe(grammar, sentence));
    const uint64_t count = count_trees(parse.forest).clamped;
    const Trees trees(parse.forest);
    std::vector<Tree> seen;
    for (uint64_t index = 0; index < std::min<uint64_t>(count, 20); ++index) {
      Tree tree = trees.at(index);
      REQUIRE(is_derivation(grammar, tree, sentence));
      REQUIRE(std::ranges::count(seen, tree) == 0);
      seen.push_back(std::move(tree));
    }
    const std::vector<AmbiguousSpan> spans = smallest_ambiguous_spans(parse.forest, 5, 2);
    REQUIRE(spans.empty() == (count == 1));
    for (const AmbiguousSpan& ambiguous : spans) {
      const Span around = ambiguous.readings[0].nodes[0].span;
      const Sentence part(sentence.begin() + around.begin, sentence.begin() + around.end);
      REQUIRE(around.contains(ambiguous.span));
      REQUIRE(!(ambiguous.readings[0] == ambiguous.readings[1]));
      for (const Tree& reading : ambiguous.readings) REQUIRE(is_derivation(grammar, reading, part));
    }
  }
}

}  // namespace
}  // namespace earley::testing
