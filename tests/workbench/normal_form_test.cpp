#include "engine/workbench/normal_form.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>

#include "engine/workbench/bnf_writer.h"
#include "engine/workbench/cky.h"
#include "tests/support/fixtures.h"

using namespace earley;
using namespace earley::testing;

namespace {

bool is_chomsky(const Grammar& grammar) {
  const auto is_inner = [&](SymbolId symbol) { return !grammar.is_terminal(symbol) && symbol != grammar.start; };
  for (const ProductionId id : grammar.productions()) {
    const auto rhs = grammar.rhs(id);
    const bool is_pair = rhs.size() == 2 && is_inner(rhs[0]) && is_inner(rhs[1]);
    const bool is_word = rhs.size() == 1 && grammar.is_terminal(rhs[0]) && rhs[0] != kEndOfInput;
    if (!is_pair && !is_word && !(rhs.empty() && grammar.production(id).lhs == grammar.start)) return false;
  }
  return true;
}

/// Whether each node's children are its production's right side, and the leaves are the sentence.
bool derives(const Grammar& grammar, const Tree& tree, const std::vector<SymbolId>& sentence) {
  std::vector<SymbolId> leaves;
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    const TreeNode& node = tree.nodes[index];
    if (node.is_token()) {
      if (node.symbol != kEndOfInput) leaves.push_back(node.symbol);
      continue;
    }
    std::vector<SymbolId> children;
    for (const uint32_t child : tree.children(index)) children.push_back(tree.nodes[child].symbol);
    if (!std::ranges::equal(children, grammar.rhs(node.production))) return false;
  }
  return tree.nodes.front().symbol == grammar.start && leaves == sentence;
}

CkyTable table_of(const Grammar& grammar, const std::vector<SymbolId>& sentence) {
  std::vector<CkyWord> words;
  for (const Token& token : TokenStream::of(sentence).tokens) words.push_back({token.span, {token.terminal}});
  return CkyTable::fill(grammar, words).value();
}

/// With its last terminal turned into the end of the input.
Grammar with_end_of_input(const Grammar& grammar) {
  GrammarBuilder builder;
  for (SymbolId id = 1; id < grammar.symbol_count(); ++id) builder.add_symbol(grammar.symbol(id));
  for (const ProductionId id : grammar.productions()) {
    std::vector<SymbolId> rhs(grammar.rhs(id).begin(), grammar.rhs(id).end());
    std::ranges::replace(rhs, SymbolId(grammar.terminal_count() - 1), kEndOfInput);
    builder.add_production(grammar.production(id), rhs);
  }
  return std::move(builder).build();
}

/// Returns how many sentences were accepted.
size_t check_cky_against_earley(const Grammar& grammar) {
  CAPTURE(to_text(grammar));
  const NormalForm form = NormalForm::of(grammar, grammar.start).value();
  REQUIRE(is_chomsky(form.grammar()));
  Parser parser(grammar);
  size_t accepted = 0;
  for (const auto& sentence : all_sequences(grammar, 4)) {
    const CkyTable table = table_of(form.grammar(), sentence);
    REQUIRE(table.accepted() == parser.parse(TokenStream::of(sentence), grammar.start).accepted());
    if (!table.accepted()) continue;
    ++accepted;
    const uint64_t last = std::min<uint64_t>(count_trees(table.forest()).clamped - 1, 5);
    REQUIRE(derives(grammar, form.original_tree(Trees(table.forest()).at(last)).value(), sentence));
  }
  return accepted;
}

std::string normal_text(const Language& language, std::span<const NormalStep> steps = kChomskySteps) {
  return write_bnf(NormalForm::of(language.grammar(), language.grammar().start, steps).value().grammar(),
                   bnf_terminals(language).texts);
}

}  // namespace

TEST_CASE("CKY on the normal form accepts what Earley accepts, and its trees map back") {
  std::mt19937 random(3);
  size_t accepted = 0;
  for (int round = 0; round < 300; ++round) accepted += check_cky_against_earley(random_grammar(random, {.length = 4}));
  CHECK(accepted > 300);
}

TEST_CASE("so it does with EOF anywhere in the rules") {
  std::mt19937 random(4);
  size_t accepted = 0;
  for (int round = 0; round < 200; ++round) {
    accepted += check_cky_against_earley(with_end_of_input(random_grammar(random, {.terminals = 3})));
  }
  CHECK(accepted > 100);
}

TEST_CASE("each step alone keeps the language") {
  std::mt19937 random(5);
  for (int round = 0; round < 100; ++round) {
    const Grammar grammar = random_grammar(random, {.length = 4});
    CAPTURE(to_text(grammar));
    Parser parser(grammar);
    for (const NormalStep& step : kChomskySteps) {
      const NormalForm form = NormalForm::of(grammar, grammar.start, {&step, 1}).value();
      Parser stepped(form.grammar());
      for (const auto& sentence : all_sequences(grammar, 3)) {
        REQUIRE(stepped.parse(TokenStream::of(sentence), form.grammar().start).accepted() ==
                parser.parse(TokenStream::of(sentence), grammar.start).accepted());
      }
    }
  }
}

TEST_CASE("the normal form is printed in bnf") {
  CHECK(normal_text(*load("S -> a S b | ε\n")) ==
        "S_0 -> \"\" | T_a S_1\n"
        "S -> T_a S_1\n"
        "T_a -> 'a'\n"
        "T_b -> 'b'\n"
        "S_1 -> S T_b | 'b'\n");
}

TEST_CASE("the printed normal form parses the same texts") {
  const auto lark = load(
      "start: item (\",\" item)* _tail?\nitem: NUMBER | \"'\" | \"\\\\\" | \"if\"i | /[a-c]\\/x/ | "
      "pair{NUMBER}\n_tail: \"\\\"'\"\n"
      "pair{x}: \"<\" x x \">\"\n%import common.NUMBER\n%ignore \" \"\n",
      "list.lark");
  const auto normal = load(normal_text(*lark), "normal.bnf");
  CHECK(summary(*normal, normal->diagnostics()).empty());
  for (const char* text : {"1.5e3, ', \\, IF", "b/x \"'", "<1 2>"}) CHECK(parses(*normal, text) != "0");
  for (const char* text : {"1,", "NUMBER", "d/x"}) CHECK(parses(*normal, text) == "0");
}

TEST_CASE("so does that of a W3C grammar, and of one that ignores case") {
  CHECK(parses(*load(normal_text(*load("[1] s ::= N N\n@terminals\n[2] N ::= [0-9]+\n", "a.ebnf")), "normal.bnf"),
               "14 57") != "0");
  const auto antlr = load("grammar G; options {caseInsensitive=true;} s: 'if' N; N: [a-c]+; S: ' ' -> skip;", "G.g4");
  CHECK(parses(*load(normal_text(*antlr), "normal.bnf"), "IF aB") == "1");
}

TEST_CASE("many optional symbols in a row stay small, unless the empty rules go first") {
  std::string rule = "S ->";
  for (int index = 0; index < 40; ++index) rule += " 'k" + std::to_string(index) + "'?";
  const auto language = load(rule);
  const Grammar& grammar = language->grammar();
  CHECK(NormalForm::of(grammar, grammar.start).value().grammar().production_count() < 2'000);
  CHECK_FALSE(NormalForm::of(grammar, grammar.start, std::array{NormalStep::Empty}));
}

TEST_CASE("a long chain of unit rules collapses") {
  std::string rules;
  for (int index = 0; index < 5'000; ++index)
    rules += "A" + std::to_string(index) + " -> A" + std::to_string(index + 1) + "\n";
  CHECK(normal_text(*load(rules + "A5000 -> x\n")) == "A0 -> 'x'\n");
}
