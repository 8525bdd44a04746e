#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "engine/analysis/text_parser.h"
#include "engine/earley/count.h"
#include "tests/ambiguity/decided.h"

namespace earley::testing {

TEST_CASE("Each proof is named") {
  CHECK(Decided("E -> E + T | T\nT -> n | ( E )\n").told() == "unambiguous: LALR(1)");
  CHECK(Decided("S -> a A d | b B d | a B e | b A e\nA -> c\nB -> c\n").told() == "unambiguous: LR(1)");
  CHECK(Decided("S -> A x | B y\nA -> A a | c\nB -> B a | c\n").told() ==
        "unambiguous: a deterministic parse of the text read backwards");
  CHECK(Decided("P -> a P a | b P b | a | b | ε\n").told() == "unambiguous: the overlap test");
  // From either end, a run of dots must be read to its end before it is known to be an L or an R.
  const Decided runs("P -> ( P ) | ( Q )\nQ -> L P | P R | R P L | R\nL -> . L | .\nR -> R . | .\n");
  CHECK(runs.verdicts.grammar.verdict == Verdict::Unambiguous);
  CHECK(runs.verdicts.grammar.reason.ends_with("the noncanonical test"));
}

TEST_CASE("An option before what it could take costs no proof") {
  CHECK(Decided(R"(S ::= "x"? "x" "y" "y"?)").verdicts.grammar.verdict == Verdict::Unambiguous);
}

TEST_CASE("A source has the flaw, its heirs a witness, and the rules beside it a proof") {
  const Decided decided("S -> print E | L\nE -> E + E | n\nL -> L x | x\nU -> U U | u\n");
  CHECK(decided.told() == "ambiguous: print n + n + n");
  CHECK(decided.told("E") == "ambiguous: n + n + n");
  CHECK(decided.rule("E").sentence->text == "print n + n + n");
  CHECK(decided.told("S") == "ambiguous: print n + n + n");
  CHECK(!decided.rule("S").is_source());
  CHECK(decided.rule("S").source == decided.grammar().find_rule("E"));
  CHECK(decided.told("L") == "unambiguous: LALR(1)");
  CHECK(decided.rule("U").is_source());
  CHECK(!decided.rule("U").sentence);
}

TEST_CASE("What no sentence uses does not make the grammar ambiguous") {
  CHECK(Decided("S -> a\nU -> U U | u\n").told() == "unambiguous: LALR(1)");
  CHECK(Decided("S -> a | E D\nE -> E E | e\nD -> d D\n").told() == "unambiguous: LALR(1)");
  CHECK(Decided("S -> a S\n").told() == "unambiguous: having no sentence");
}

TEST_CASE("A witness that no random sentence comes near is found") {
  // Post's problem for (001, 0), (01, 011), (01, 101) and (10, 001), whose shortest solution is long.
  const Decided post(
      "S -> A | B\nA -> 0 0 1 A x | 0 1 A y | 0 1 A z | 1 0 A w | 0 0 1 x | 0 1 y | 0 1 z | 1 0 w\n"
      "B -> 0 B x | 0 1 1 B y | 1 0 1 B z | 0 0 1 B w | 0 x | 0 1 1 y | 1 0 1 z | 0 0 1 w\n");
  REQUIRE(post.verdicts.grammar.verdict == Verdict::Ambiguous);
  CHECK(post.verdicts.grammar.witness->tokens.size() > 200);
}

TEST_CASE("Declared precedence resolves a grammar, and a conflict that it leaves does not") {
  const Decided declared("%token N\n%left '+'\n%left '*'\n%%\ne : e '+' e | e '*' e | t ;\nt : N ;\n", "test.y");
  CHECK(declared.told() == "resolved: LALR(1) with the declared precedence");
  CHECK(declared.told("t") == "unambiguous: LALR(1)");

  const Decided partly("%token N\n%left '+'\n%%\ns : e ';' ;\ne : e '+' e | e '!' '?' e | N ;\n", "test.y");
  CHECK(partly.verdicts.grammar.verdict == Verdict::Ambiguous);
  CHECK(partly.rule("e").witness->shown(partly.grammar()).find('!') != std::string::npos);

  const Decided ordered("grammar G;\ns: e EOF;\ne: e '*' e | '-' e | e '+' e | N;\nN: [0-9]+;\n", "test.g4");
  CHECK(ordered.told() == "resolved: LALR(1) with the declared precedence");
}

TEST_CASE("A declaration settles nothing for a rule that does not reach the alternative that it is for") {
  const auto rules = [](std::string_view of_a) {
    return fmt::format(
        "%left 't'\n%left HIGH\n%%\ns : r | b 't' 'z' ;\nr : a 't' | c ;\nc : 'x' 't' ;\nb : 'x' %prec HIGH ;\n"
        "a : 'x' {} ;\n",
        of_a);
  };
  CHECK(Decided(rules(""), "test.y").told("r") == "ambiguous: x t");
  CHECK(Decided(rules("%prec HIGH"), "test.y").rule("r").verdict == Verdict::Resolved);
}

TEST_CASE("Where ANTLR's precedence is past its limit, the rules that need it are unknown") {
  std::string text = "grammar G;\ns: e EOF;\nu: 'x' | 'y';\ne: 'n'";
  for (int index = 0; index < 100; ++index) text += fmt::format(" | e 'b{0}' e | 'p{0}' e | e 's{0}'", index);
  const Decided decided(text + ";\n", "test.g4", {.budget = 0.02});
  CHECK(decided.told() == "unknown: it rests on a rule that is past a limit");
  CHECK(decided.told("e") == decided.told());
  CHECK(decided.told("u") == "unambiguous: LALR(1)");
  CHECK(decided.verdicts.diagnostics.empty());
}

TEST_CASE("Where yacc's precedence is past its limit, a sentence that it would settle is no witness") {
  // Each token leads to a state with a look-ahead set for each rule of the chain, and the sets are wide.
  std::string text = "%left '+'\n%token N";
  for (int index = 0; index < 30'000; ++index) text += fmt::format(" T{}", index);
  text += "\n%%\ne : e '+' e | N ;\nr500 : N ;\n";
  for (int index = 0; index < 500; ++index) text += fmt::format("e : T{0} r0 ;\nr{0} : r{1} ;\n", index, index + 1);
  const Decided decided(text, "test.y", {.budget = 0.1});
  CHECK(decided.told("e") == "unknown: applying its declared precedence is past a limit");
  CHECK(decided.verdicts.diagnostics.empty());
}

TEST_CASE("No witness has yacc's error token") {
  CHECK(Decided("%%\ns : 'a' | error | error ;\n", "test.y").verdicts.grammar.verdict == Verdict::Unknown);
}

TEST_CASE("The end of the input adds no token, so it can hide a second tree") {
  CHECK(Decided("grammar G;\ns: 'a' | 'a' EOF;\n", "test.g4").told() == "ambiguous: a");
  CHECK(Decided("grammar G;\ns: line+ EOF;\nline: 'a' (';' | EOF);\n", "test.g4").told() == "unambiguous: LALR(1)");
  const Decided inner("grammar G;\ns: t 'b' EOF;\nt: 'a' | 'a' EOF;\n", "test.g4");
  CHECK(inner.told("t") == "ambiguous: a");
  CHECK(inner.rule("s").verdict != Verdict::Ambiguous);
}

TEST_CASE("What rests on a broken rule or a difference is unknown") {
  const Decided broken("S ::= A | B\nA ::= \"a\" | \"a\" | (\nB ::= \"b\"\n");
  CHECK(broken.told() == "unknown: it rests on a rule with an error");
  CHECK(broken.told("B") == "unambiguous: LALR(1)");
  const Decided difference("[1] S ::= (W - 'a') | 'a'\n[2] W ::= 'a' | 'b'\n", "test.ebnf");
  CHECK(difference.verdicts.grammar.verdict == Verdict::Unknown);
}

TEST_CASE("With no budget, or when stopped, nothing is decided") {
  CHECK(Decided("E -> E + E | n\n", "test.g", {.budget = 0}).told("E") == "unknown: the budget is zero");
  std::stop_source source;
  source.request_stop();
  CHECK(Decided("E -> E + E | n\n", "test.g", {.stop = source.get_token()}).rule("E").verdict == Verdict::Unknown);
}

TEST_CASE("A witness longer than the limit leaves its rule unknown") {
  std::string text = "S -> D0 | D0\nD80 -> a\n";
  for (int level = 0; level < 80; ++level) text += fmt::format("D{0} -> D{1} D{1}\n", level, level + 1);
  const Decided decided(text, "test.g", {.budget = 0.05});
  CHECK(decided.verdicts.grammar.verdict == Verdict::Unknown);
  CHECK(decided.told("D0") == "unambiguous: LALR(1)");
}

TEST_CASE("Grammars that are built to be hard stay within the budget") {
  std::string lexicon = "S -> w";
  std::string rivals = "S -> a";
  std::string empties = "S -> D0 a | D0 a\nD80 -> ε\n";
  for (int index = 0; index < 5000; ++index) {
    lexicon += fmt::format(" | w{}", index);
    rivals += " | a";
    if (index < 80) empties += fmt::format("D{0} -> D{1} D{1}\n", index, index + 1);
  }
  for (const auto& [text, verdict] :
       {std::pair(lexicon, Verdict::Unambiguous), {rivals, Verdict::Ambiguous}, {empties, Verdict::Unknown}}) {
    const Decided decided(text, "test.g", {.budget = 0.1});
    CHECK(decided.verdicts.grammar.verdict == verdict);
    CHECK(decided.verdicts.steps < 15'000'000);
  }
}

TEST_CASE("Heirs under yacc's precedence need no tables of their own") {
  std::string text = "%left '+'\n%%\nr0 : r1 ;\ne : e '+' e | 'n' ;\nr200 : e '+' 'n' | e ;\n";
  for (int index = 1; index < 200; ++index) text += fmt::format("r{0} : r{1} | \"x{0}\" ;\n", index, index + 1);
  const Decided decided(text + "r200 : '+' | '+' ;\n", "test.y", {.budget = 0.2});
  for (const SymbolId rule : decided.grammar().nonterminals()) {
    CHECK(decided.verdicts.rules[rule].verdict != Verdict::Unknown);
  }
}

TEST_CASE("Findings are reported as they come") {
  std::vector<double> shares;
  size_t warnings = 0;
  const auto note = [&](double spent, const Verdicts* so_far) {
    shares.push_back(spent);
    if (so_far != nullptr) warnings = so_far->diagnostics.size();
  };
  const Decided decided("E -> E + E | n\n", "test.g", {.on_progress = note});
  CHECK(warnings == 1);
  CHECK(std::ranges::is_sorted(shares));
}

namespace {

/// No prover settles whether Post's problem in P has a solution, so it takes the whole budget.
const std::string kHardRules =
    "P -> A | B\nA -> 1 0 A x | 0 A y | 0 0 1 A z | 1 0 x | 0 y | 0 0 1 z\n"
    "B -> 0 B x | 0 0 1 B y | 1 B z | 0 x | 0 0 1 y | 1 z\n";

std::string all_told(const Decided& decided) {
  std::string told = decided.told();
  for (const RuleVerdict& rule : decided.verdicts.rules) told += "\n" + decided.tell(rule);
  for (const Diagnostic& diagnostic : decided.verdicts.diagnostics) {
    told += fmt::format("\n{}: {}", diagnostic.where.span.begin, diagnostic.message);
  }
  return told;
}

}  // namespace

TEST_CASE("After an edit, the first findings come from deciding only the changed part") {
  DecideOptions options{.budget = 0.1, .cache = make_verdict_cache()};
  const Decided before("S -> go E\nE -> E + E | n\n" + kHardRules, "test.g", options);
  REQUIRE(before.rule("P").verdict == Verdict::Unknown);

  std::optional<Verdicts> first;
  options.on_progress = [&](double, const Verdicts* so_far) {
    if (!first && so_far != nullptr) first = *so_far;
  };
  const std::string edited = "S -> run F\nF -> F * F | E\nE -> E + E | n\n" + kHardRules;
  Decided after(edited, "test.g", options);
  CHECK(all_told(after) == all_told(Decided(edited, "test.g", {.budget = 0.1})));

  after.verdicts = first.value();
  CHECK(after.verdicts.steps < before.verdicts.steps / 5);
  CHECK(after.rule("P").verdict == Verdict::Unknown);
  CHECK(after.told("A") == before.told("A"));
  CHECK(after.told("E") == "ambiguous: n + n + n");
  CHECK(after.told("F") == "ambiguous: n * n * n");
}

TEST_CASE("The order of yacc's alternatives is part of what an edit can change") {
  // If b comes first, it takes away the shift that would have beaten a.
  const std::string head = "%left LOW\n%left 't'\n%left HIGH\n%%\ns : a 't' | b 't' | 'x' 't' 't' ;\na : 'y' ;\n";
  const std::string low = "a : 'x' %prec LOW ;\n";
  const std::string high = "b : 'x' %prec HIGH ;\n";
  const DecideOptions options{.budget = 0.1, .cache = make_verdict_cache()};
  CHECK(Decided(head + low + high, "test.y", options).rule("s").verdict == Verdict::Resolved);
  CHECK(Decided(head + high + low, "test.y", options).told() == "ambiguous: x t");
}

TEST_CASE("An edit that changes no rule needs no search") {
  const std::string rules = "S -> go E\nE -> E + E | n\n" + kHardRules;
  const DecideOptions options{.budget = 0.1, .cache = make_verdict_cache()};
  const Decided before(rules, "test.g", options);
  const Decided after("# A comment\n" + rules, "test.g", options);
  CHECK(after.verdicts.steps < before.verdicts.steps / 20);
  CHECK(all_told(after) == all_told(Decided("# A comment\n" + rules, "test.g", {.budget = 0.1})));
}

namespace {

std::string_view pick_from(std::initializer_list<std::string_view> choices, std::mt19937& random) {
  return *(choices.begin() + random() % choices.size());
}

/// Random rules over 'a' and 'b', in yacc with precedence or in ANTLR with EOF and repetitions.
std::string random_rules(std::mt19937& random, bool is_yacc) {
  const auto pick = [&](std::initializer_list<std::string_view> choices) { return pick_from(choices, random); };
  std::string text = is_yacc ? fmt::format("%{} 'a'\n%{} 'b'\n%%\n", pick({"left", "right", "nonassoc", "token"}),
                                           pick({"left", "right", "precedence"}))
                             : "grammar G;\n// @start s\n";
  for (const std::string_view rule : {"s", "t"}) {
    text += fmt::format("{} : {}", rule, pick({"'a'", "'b'", "'a' 'b'", ""}));
    for (uint32_t alternatives = 1 + random() % 2; alternatives > 0; --alternatives) {
      text += " |";
      for (uint32_t length = 1 + random() % 3; length > 0; --length) {
        text += fmt::format(" {}", pick({"'a'", "'b'", rule, "t", is_yacc ? "s" : pick({"EOF", "'a'?", "'b'*", "s"})}));
      }
    }
    text += " ;\n";
  }
  return text;
}

/// Many short rules, so that several reductions and a shift meet in one state.
std::string random_rivals(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<std::string_view> choices) { return pick_from(choices, random); };
  std::string text = fmt::format("%left LOW\n%{} 'b'\n%left HIGH\n%%\n", pick({"left", "right", "nonassoc"}));
  const auto use = [&] { return fmt::format("{} {}", pick({"u", "v", "w"}), pick({"", "'b'", "'b'", "'b' 'b'"})); };
  for (const std::string_view head : {"s : t |", "t :", "t :"}) text += fmt::format("{} {} ;\n", head, use());
  for (const std::string_view rule : {"u", "v", "w"}) {
    text +=
        fmt::format("{} : {} ;\n", rule, pick({"'a'", "'a' 'b'", "'a' %prec LOW", "'a' %prec HIGH", "'a' %prec 'b'"}));
  }
  return text;
}

}  // namespace

TEST_CASE("The result never depends on what was decided before, however small the budget") {
  std::mt19937 random(11);
  const auto cache = make_verdict_cache();
  for (size_t round = 0; round < random_grammar_count() / 40; ++round) {
    const bool is_yacc = round % 8 < 4;
    const std::string path = is_yacc ? "test.y" : "test.g4";
    const std::string rules = random_rules(random, is_yacc);
    const double budget = 0.0002 * static_cast<double>(1 + random() % 20);
    for (const std::string& text : {rules, "/* moved */ " + rules}) {
      const Decided cached(text, path,
                           {.budget = budget, .cache = cache, .on_progress = [](double, const Verdicts*) {}});
      REQUIRE_MESSAGE(all_told(cached) == all_told(Decided(text, path, {.budget = budget})), text);
    }
  }
}

TEST_CASE("Under precedence and EOF, verdicts agree with parsing every short sentence") {
  std::mt19937 random(7);
  const DecideOptions options{.budget = 0.01, .cache = make_verdict_cache()};
  std::map<Verdict, size_t> seen;
  for (size_t round = 0; round < random_grammar_count() / 5; ++round) {
    const bool is_yacc = round % 4 != 0;
    const std::string text = round % 4 < 2 ? random_rules(random, is_yacc) : random_rivals(random);
    const Decided decided(text, is_yacc ? "test.y" : "test.g4", options);
    TextParser parser(*decided.language);
    for (const std::string_view name : {"s", "t"}) {
      const RuleVerdict& verdict = decided.rule(name);
      const auto count = [&](std::span<const SymbolId> tokens) {
        return count_trees(parser.parse_tokens(tokens, {.start = decided.grammar().find_rule(name)}).forest).clamped;
      };
      ++seen[verdict.verdict];
      if (verdict.verdict == Verdict::Ambiguous) REQUIRE_MESSAGE(count(verdict.witness->tokens) > 1, text);
      if (verdict.verdict == Verdict::Ambiguous || verdict.verdict == Verdict::Unknown) continue;
      for (const auto& tokens : all_sequences(decided.grammar(), round % 4 < 2 ? 5 : 3)) {
        if (count(tokens) > 1) FAIL(name, " in\n", text);
        if (!is_yacc || verdict.verdict == Verdict::Resolved) continue;
        const std::string as_written = brute_force_count(decided.grammar(), decided.grammar().find_rule(name), tokens);
        if (as_written != "0" && as_written != "1") FAIL(name, " needs the precedence in\n", text);
      }
    }
  }
  CHECK(seen[Verdict::Resolved] > 20);
  CHECK(seen[Verdict::Unambiguous] > 100);
  CHECK(seen[Verdict::Ambiguous] > 100);
}

}  // namespace earley::testing
