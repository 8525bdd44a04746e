#include <doctest/doctest.h>

#include "tests/ambiguity/decided.h"

namespace earley::testing {
namespace {

using Lines = Decided::Lines;

/// "title: explanation", then each competitor as it is written.
std::string cause_of(std::string_view text, std::string_view rule, const std::string& path = "test.g") {
  const Decided decided(text, path);
  if (!decided.rule(rule).is_source()) return "no source";
  const Flaw& flaw = *decided.rule(rule).flaw;
  CHECK(flaw.readings[0] != flaw.readings[1]);
  std::string told = flaw.cause.title + ": " + flaw.cause.explanation;
  for (const Competitor& competitor : flaw.cause.competitors) {
    told += " <" + std::string(decided.language->syntax().text_at(competitor.where)) + ">";
  }
  return told;
}

std::string winner_of(const Flaw& flaw) { return flaw.readings[flaw.settled.ends_with("first reading wins") ? 0 : 1]; }

}  // namespace

TEST_CASE("Causes among operators") {
  CHECK(cause_of("E -> E + E | n", "E") ==
        "missing associativity: `E + E` can group to the left or to the right <E + E>");
  CHECK(cause_of("E -> - E | E ! | n", "E") ==
        "missing precedence: nothing says whether `- E` or `E !` binds tighter <- E> <E !>");
  CHECK(cause_of("E -> E and E | n", "E").starts_with("missing associativity"));
}

TEST_CASE("A cause names an alternative without its alias or label") {
  CHECK(cause_of("e: e (\"+\" | \"-\") e -> sum | \"n\"\n", "e", "test.lark")
            .starts_with(R"(missing associativity: `e ("+" | "-") e` can)"));
  CHECK(cause_of("grammar G;\ns: 'a' ('b' | 'c') # One | 'a' ('b')+ # Other;\n", "s", "G.g4")
            .starts_with("overlapping alternatives: `'a' ('b' | 'c')` and `'a' ('b')+` both"));
}

TEST_CASE("The dangling else, however it is written") {
  const std::string cause = "dangling else: `else` can belong to the inner or the outer `if`";
  CHECK(cause_of("S -> if S | if S else S | go", "S") == cause + " <if S> <if S else S>");
  CHECK(cause_of(R"(S ::= "if" S ("else" S)? | "go")", "S").starts_with(cause));
  CHECK(cause_of("S -> I | go\nI -> if S E\nE -> else S | ε", "I").starts_with(cause));
  CHECK(cause_of("S -> I S | I S E S | go\nI -> if c\nE -> else", "S").starts_with(cause));
  CHECK(cause_of("S -> try S | try S catch S | go", "S").starts_with("dangling `catch`"));
}

TEST_CASE("Causes in a spoken language") {
  CHECK(cause_of("VP -> 'saw' NP | VP PP\nNP -> 'men' | NP PP\nPP -> 'with' 'hats'", "VP", "test.cfg") ==
        "attachment: the `PP` `with hats` can attach to the inner `NP` or to the outer `VP` <VP PP> <NP PP>");
  CHECK(cause_of("NP -> 'men' | NP PP\nPP -> 'with' NP", "NP", "test.cfg").starts_with("attachment"));
  CHECK(cause_of("NP -> 'old' NP | NP 'and' NP | 'men'", "NP", "test.cfg").starts_with("coordination: `and` can join"));
}

TEST_CASE("Causes among neighbours and repetitions") {
  CHECK(cause_of(R"(S ::= "a"? "b"? "a"*)", "S") ==
        R"(neighbours that can be empty: `a` can belong to `"a"?` or to `"a"*`, with the other empty <"a"?> <"a"*>)");
  CHECK(cause_of("S -> A B\nA -> x | x y\nB -> y z | z", "S") ==
        "overlapping neighbours: `y` can belong to `A` or to `B` <A> <B>");
  CHECK(cause_of(R"(S ::= ("a"?)* "b")", "S").starts_with(R"(repetition of something empty: `("a"?)*` repeats)"));
  CHECK(cause_of(R"(S ::= ("a"*)? "b")", "S").starts_with("option that can be empty"));
  CHECK(cause_of(R"(S ::= ("a"+)+)", "S").starts_with(R"(overlapping repetitions: `("a"+)+` can divide `a a`)"));
}

TEST_CASE("Causes among alternatives") {
  CHECK(cause_of(R"(S ::= "a" "b"* | "c" | "a"  "b"*)", "S") ==
        R"(duplicate alternative: `"a" "b"*` is given twice <"a" "b"*> <"a"  "b"*>)");
  CHECK(cause_of(R"(S ::= "a" "b"* | "a" "b"?)", "S").starts_with("overlapping alternatives"));
  CHECK(cause_of("S -> A | B\nA -> x\nB -> x", "S") == "overlapping alternatives: `A` and `B` both match `x` <A> <B>");
  CHECK(cause_of("A -> B | a\nB -> A", "A") == "cycle: `A` derives itself (A ⇒ B ⇒ A) <B>");
}

TEST_CASE("Only a source is warned of, with links to what competes") {
  const Decided decided("S -> print E\nE -> - E | E ! | n\n");
  REQUIRE(decided.reported(Severity::Warning) == Lines{"2:1 ambiguous-rule"});
  CHECK(decided.message() ==
        R"(`E` is ambiguous (missing precedence): nothing says whether `- E` or `E !` binds tighter.
  the text  - n !
  reads as  - (n !)
  and as    (- n) !
Give each level of precedence a rule of its own.)");
  REQUIRE(decided.verdicts.diagnostics[0].related.size() == 2);
  CHECK(decided.verdicts.diagnostics[0].related[1].message == "`E !` makes the second reading.");
}

TEST_CASE("One flaw gets one warning, and two get two") {
  const Decided semicolon(R"(P ::= S*
S ::= E ";"? | "{" S* "}" | "do" S* "end"
E ::= E "-" "n" | "-" "n" | "n")");
  CHECK(semicolon.rule("P").is_source());
  CHECK(semicolon.rule("S").is_source());
  CHECK(semicolon.reported(Severity::Warning) == Lines{"1:1 ambiguous-rule"});
  CHECK(semicolon.message().find("It also shows in `S`.") != std::string::npos);

  const Decided lambda("A -> A + M | M\nM -> M * P | P\nP -> n | fn A\n");
  CHECK(lambda.rule("A").is_source());
  CHECK(lambda.rule("M").is_source());
  CHECK(lambda.reported(Severity::Warning).size() == 1);

  CHECK(Decided("B -> { } | { L }\nL -> S | L S\nS -> go | ε\n").reported(Severity::Warning).size() == 1);
  CHECK(Decided("A -> B | a\nB -> A | b\n").reported(Severity::Warning).size() == 1);
  CHECK(Decided("A -> A + A | M\nM -> M * M | n\n").reported(Severity::Warning).size() == 2);
}

TEST_CASE("An operator that the declarations leave out gets one warning, where it stands") {
  const std::string declared =
      "%token N\n%left '<'\n%left '+'\n%left '-' '!'\n%%\ne : N | unary | binary ;\nunary : '-' e | e '!' ;\n"
      "less : e '<' e ;\nbinary : less | e '+' e";
  CHECK(Decided(declared + ";\n", "test.y").verdicts.diagnostics.empty());
  for (const std::string_view added : {" | e '@' e ;\n", " | e '@' e %prec '+' ;\n"}) {
    const Decided decided(declared + std::string(added), "test.y");
    CHECK(decided.rule("binary").is_source());
    CHECK(decided.reported(Severity::Warning) == Lines{"9:1 ambiguous-rule"});
    CHECK(decided.rule("e").flaw->cause.explanation.starts_with("`'@'` has no declared precedence"));
  }
}

TEST_CASE("An intended ambiguity keeps its verdict and loses its warning") {
  const Decided tagged("# @ambiguous\nE -> E + E | n\n");
  CHECK(tagged.rule("E").is_source());
  CHECK(tagged.verdicts.diagnostics.empty());

  const std::string rules = "%token IF ELSE GO\n%%\ns : IF s | IF s ELSE s | GO ;\n";
  CHECK(Decided("%expect 1\n" + rules, "test.y").verdicts.grammar.verdict == Verdict::Ambiguous);
  CHECK(Decided("%expect 1\n" + rules, "test.y").verdicts.diagnostics.empty());
  CHECK(Decided("%expect 2\n" + rules, "test.y").reported(Severity::Warning) == Lines{"4:1 ambiguous-rule"});
}

TEST_CASE("Where the notation's idiom settles it, the winner is named") {
  const std::string blanks = "WS: ' ' -> skip;\n";
  const Decided greedy("grammar G;\ns: 'if' s ('else' s)? | 'go';\n" + blanks, "G.g4");
  CHECK(greedy.reported(Severity::Information) == Lines{"2:1 ambiguous-rule"});
  CHECK(greedy.message().find("But `('else' s)?` is greedy, so the ") != std::string::npos);
  CHECK(winner_of(*greedy.rule("s").flaw) == "if (if go else go)");

  const Decided lazy("grammar G;\ns: t 'a'*;\nt: 'b' 'a'*?;\n" + blanks, "G.g4");
  CHECK(lazy.rule("s").flaw->settled.starts_with("`'a'*?` is not greedy"));
  CHECK(winner_of(*lazy.rule("s").flaw) == "[t b] a");

  CHECK(Decided("grammar G;\ns: 'a'? | 'a'?;\n", "G.g4").reported(Severity::Warning).size() == 1);
  CHECK(Decided("grammar G;\ns: {p()}? 'a' | 'a';\n", "G.g4").reported(Severity::Information).size() == 1);

  const Decided priority("start: a | b\na.2: \"x\"\nb: \"x\"\n", "test.lark");
  CHECK(priority.reported(Severity::Information) == Lines{"1:1 ambiguous-rule"});
  CHECK(priority.message().ends_with("\nBut `a` has priority 2, so the first reading wins."));
}

TEST_CASE("A witness that no text lexes to is only information") {
  const Decided decided("grammar G;\ns: A A | t;\nt: A A;\nA: 'x'+;\n", "G.g4");
  CHECK(!decided.rule("s").witness->text);
  CHECK(decided.reported(Severity::Information) == Lines{"2:1 ambiguous-rule"});
}

TEST_CASE("A witness has no token that never reaches the parser") {
  CHECK(!Decided("grammar G;\ns: B | t;\nt: B;\nA: 'x';\nB: 'x';\n", "G.g4").rule("s").witness);
}

TEST_CASE("A witness has a name rather than a keyword that may stand for one") {
  const Decided decided("%token ID\n%%\ns : n | m ;\nm : n ;\nn : 'k' | 'l' | ID ;\n", "test.y");
  CHECK(decided.told() == "ambiguous: ID");
}

TEST_CASE("A text that can be cut in two ways") {
  const std::string rules = "start: \"if\" | \"do\" | NAME\nNAME: /[a-z]+/\n";
  const Decided keywords("// @lexer dynamic\n" + rules, "test.lark");
  CHECK(keywords.told() == "unambiguous: LALR(1)");
  CHECK(keywords.verdicts.token_ambiguities.size() == 2);
  CHECK(keywords.reported(Severity::Warning) == Lines{"3:1 ambiguous-token"});
  CHECK(Decided("// @lexer basic\n" + rules, "test.lark").verdicts.diagnostics.empty());

  const Decided glued("// @lexer dynamic\nstart: (\"+\" | \"++\")+\n%ignore \" \"\n", "test.lark");
  REQUIRE(glued.verdicts.token_ambiguities.size() == 1);
  const TokenAmbiguity& found = glued.verdicts.token_ambiguities[0];
  CHECK(found.text == "++");
  CHECK(found.cuts[0].size() + found.cuts[1].size() == 3);

  CHECK(
      Decided("// @lexer dynamic\nstart: NAME \"=\" NAME\nNAME: /[a-z]+/\n", "test.lark").verdicts.diagnostics.empty());
}

TEST_CASE("A cut that rests on a difference or a broken rule is not warned of") {
  const auto cuts = [](std::string_view text, const std::string& path) {
    return Decided(text, path).verdicts.token_ambiguities.size();
  };
  CHECK(cuts("[1] S ::= 'x' (W | 'ab')\n[2] W ::= 'a' 'b'\n", "test.ebnf") == 1);
  CHECK(cuts("[1] S ::= 'x' ((W - 'ab') | 'ab')\n[2] W ::= 'a' 'b'\n", "test.ebnf") == 0);
  CHECK(cuts("// @lexer dynamic\nstart: a | \"xy\"\na: \"x\" \"y\" (\n", "test.lark") == 0);
}

}  // namespace earley::testing
