#include <doctest/doctest.h>
#include <fmt/format.h>

#include <utility>

#include "engine/analysis/caveats.h"
#include "engine/grammar/lr/automaton.h"
#include "engine/grammar/precedence.h"
#include "tests/support/fixtures.h"
#include "tests/support/views.h"

namespace earley::testing {
namespace {

std::shared_ptr<const Language> load_expressions(std::string_view alternatives) {
  return load(fmt::format("grammar T;\ne: {};\nN: [0-9];\nWS: ' ' -> skip;", alternatives), "T.g4");
}

enum class Fixity : uint8_t { Left, Right, Prefix, Suffix };

/// ANTLR's rewritten rule, run by hand. Operator i is the letter a + i, and the first binds tightest.
class Climber {
 public:
  Climber(std::span<const Fixity> operators, std::string_view text) : operators_(operators), rest_(text) {}

  std::string read(size_t level) {
    const char first = take();
    std::string left = first == '1' ? "1" : fmt::format("({} {})", first, read(precedence(first)));
    while (!rest_.empty() && precedence(rest_[0]) >= level) {
      const char op = take();
      const Fixity fixity = operators_[op - 'a'];
      left = fixity == Fixity::Suffix
                 ? fmt::format("({} {})", left, op)
                 : fmt::format("({} {} {})", left, op, read(precedence(op) + (fixity == Fixity::Left ? 1 : 0)));
    }
    return left;
  }

 private:
  size_t precedence(char op) const { return operators_.size() - (op - 'a'); }
  char take() { return std::exchange(rest_, rest_.substr(1))[0]; }

  std::span<const Fixity> operators_;
  std::string_view rest_;
};

std::string alternatives_for(std::span<const Fixity> operators) {
  constexpr auto kForms = std::to_array({"e '{}' e | ", "<assoc=right> e '{}' e | ", "'{}' e | ", "e '{}' | "});
  std::string text;
  char letter = 'a';
  for (const Fixity fixity : operators)
    text += fmt::format(fmt::runtime(kForms.at(static_cast<size_t>(fixity))), letter++);
  return text + "N";
}

std::string random_expression(std::span<const Fixity> operators, std::mt19937& random) {
  std::string text;
  bool wants_operand = true;
  for (int step = 0; step < 12; ++step) {
    const size_t index = random() % operators.size();
    const bool is_prefix = operators[index] == Fixity::Prefix;
    if (is_prefix && !wants_operand) continue;
    if (!is_prefix && wants_operand) text += '1';
    text += static_cast<char>('a' + index);
    wants_operand = operators[index] != Fixity::Suffix;
  }
  return wants_operand ? text + '1' : text;
}

TEST_CASE("the order of the alternatives is their precedence") {
  const auto language =
      load_expressions("<assoc=right> e '^' e | e '*' e | '-' e | e '+' e | e '!' | e '?' e ':' e | '(' e ')' | N");
  CHECK(grouping(*language, "1+2*3+4") == "(1 + (2 * 3)) + 4");
  CHECK(grouping(*language, "1^2^3") == "1 ^ (2 ^ 3)");
  CHECK(grouping(*language, "1*-2*3") == "1 * (- (2 * 3))");
  CHECK(grouping(*language, "1+2!*3") == "((1 + 2) !) * 3");
  CHECK(grouping(*language, "1?2?3:4:5?6:7") == "(1 ? (2 ? 3 : 4) : 5) ? 6 : 7");
}

TEST_CASE("labels, actions and a trailing predicate do not hide an operand, but brackets do") {
  CHECK(grouping(*load_expressions("l=e op=('+'|'-') r+=e {f();} {p}? # Sum | N # One"), "1+2-3") == "(1 + 2) - 3");
  CHECK(grouping(*load_expressions("e '+' e | '-' (e) | N"), "-1+2") == "2 parses");
}

TEST_CASE("assoc belongs to the alternative in ANTLR 4, and to the token in ANTLR 3") {
  CHECK(grouping(*load_expressions("e '^'<assoc=right> e | N"), "1^2^3") == "(1 ^ 2) ^ 3");
  CHECK(grouping(*load("grammar T;\ne: e ('^'<assoc=right>) e | N;\nN: '0'..'9';", "T.g"), "1^2^3") == "1 ^ (2 ^ 3)");
}

TEST_CASE("a rule whose operators cannot compete is left alone") {
  const auto language = load_expressions("e ',' N | e '!' | N");
  CHECK(!apply_operator_order(language->syntax(), language->grammar()));
}

TEST_CASE("binary operators cost one symbol and one link each") {
  const auto language = load_expressions(alternatives_for(std::vector(20, Fixity::Left)));
  const std::optional<Grammar> ladder = apply_operator_order(language->syntax(), language->grammar());
  CHECK(ladder->nonterminals().size() == 21);
  CHECK(ladder->production_count() == 41);
}

TEST_CASE("with too many operators to order, a result is void") {
  std::string alternatives;
  for (int level = 0; level < 1000; ++level) alternatives += fmt::format("e 'o{0}' e | 'p{0}' e | e 's{0}' | ", level);
  const auto language = load_expressions(alternatives + "N");
  const Parse parse = TextParser(*language).parse("1 o1 2");
  CHECK(Reservations(*language).about(parse, language->grammar().start, antlr::kLexer).voids_result);
}

TEST_CASE("any table of operators gives the tree of ANTLR's rewrite, from an LALR(1) grammar") {
  std::mt19937 random(1);
  for (int round = 0; round < 400; ++round) {
    std::vector<Fixity> operators(1 + random() % 7);
    for (Fixity& fixity : operators) fixity = static_cast<Fixity>(random() % 4);
    const auto language = load_expressions(alternatives_for(operators));
    INFO(alternatives_for(operators));
    for (int sample = 0; sample < 10; ++sample) {
      const std::string text = random_expression(operators, random);
      REQUIRE("(" + grouping(*language, text) + ")" == Climber(operators, text).read(0));
    }
    const Grammar& ladder = *language->parsing_grammar(language->grammar().start)->grammar;
    StepBudget budget(kMaxLrSteps);
    const auto automaton = LrAutomaton::build(ladder, {&ladder.start, 1}, budget);
    for (const LrState state : automaton->states()) REQUIRE(!automaton->has_conflict(state));
  }
}

}  // namespace
}  // namespace earley::testing
