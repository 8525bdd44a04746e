#include <doctest/doctest.h>

#include "tests/support/fixtures.h"
#include "tests/support/views.h"

namespace earley::testing {
namespace {

/// The printed tree, or what the parser does instead.
std::string outcome_of(const std::string& rules, std::string_view text, const std::string& start = "s",
                       const std::string& path = "T.g4") {
  const auto language = load("grammar T;\n" + rules, path);
  const SymbolId rule = language->grammar().find_rule(start);
  TextParser parser(*language);
  const Parse parse = parser.parse(text, {.start = rule});
  const ToolText input{text, rule, language->lexer_kind(), parse.forest};
  const ToolRun run = language->tool().run(input);
  if (run.stops_early) return "leaves " + std::string(run.where.in(text));
  if (run.accepts != Answer::Yes) return run.accepts == Answer::No ? "rejects" : "unknown";
  return path == "T.g" ? "accepts" : language->tool().printed_tree(input).value_or("no tree");
}

std::string outcome_in_three(const std::string& rules, std::string_view text) {
  return outcome_of(rules, text, "s", "T.g");
}

TEST_CASE("the tree is printed as toStringTree prints it") {
  const std::string sums = "s: e o EOF; o: '!'?; e: e '*' e | e '+' e | '(' e ')' | 'n' | '\\n';";
  CHECK(outcome_of(sums, "n+n*n") == "(s (e (e n) + (e (e n) * (e n))) o <EOF>)");
  CHECK(outcome_of(sums, "(\n)!") == "(s (e ( (e \\n) )) (o !) <EOF>)");
  CHECK(outcome_of("s: a a EOF; a: 'x'*;", "xx") == "(s (a x x) a <EOF>)");
  CHECK(outcome_of("s: a a EOF; a: 'x'*?;", "xx") == "(s a (a x x) <EOF>)");
  CHECK(outcome_of("s: 'a' | 'a' EOF;", "a") == "(s a <EOF>)");
}

TEST_CASE("without EOF, ANTLR 4's parser stops early or misses the end") {
  CHECK(outcome_of("s: 'a' (',' 'a')*;", "a,aa,a") == "leaves a,a");
  CHECK(outcome_of("s: 'a' (',' 'a')*;", "a,") == "rejects");
  CHECK(outcome_of("s: 'a' (',' 'a')* EOF;", "a,aa") == "rejects");
  CHECK(outcome_of("s: 'a';", "aa?") == "leaves a");
  CHECK(outcome_of("s: 'a';", "a?") == "rejects");
  CHECK(outcome_of("s: a 'y'; a: 'x' | ;", "", "a") == "rejects");
  CHECK(outcome_of("s: a 'y'; a: 'x' | ;", "x", "a") == "(a x)");
  CHECK(outcome_of("e: e '+' e | 'n';", "n+n+n", "e") == "rejects");
  CHECK(outcome_of("e: e '+' e | '(' e ')' | 'n';", "n+n+n", "e") == "(e (e (e n) + (e n)) + (e n))");
}

TEST_CASE("the answer is unknown only where target code has a say, or there is no parser") {
  CHECK(outcome_of("s: ({p}? 'a' | 'b') EOF;", "a") == "unknown");
  CHECK(outcome_of("s: ({p}? 'a' | 'b') EOF;", "b") == "(s b <EOF>)");
  CHECK(outcome_of("s: A EOF; A: 'a' {p}?;", "a") == "unknown");
  CHECK(outcome_of("s: ('a'?)* EOF;", "a") == "unknown");

  const auto refused = load("grammar U; s: 'a' # One | 'a' 'b'? # Two;", "T.g4");
  TextParser parser(*refused);
  CHECK(!refused->tool().reading(parser.parse("a").forest, refused->lexer_kind()));
}

TEST_CASE("ANTLR 3's parser loses what its tables drop") {
  const std::string rules = "s: ('a' 'c')? ('a' 'b' | 'd') EOF;";
  CHECK(outcome_in_three(rules, "ab") == "accepts");
  CHECK(outcome_in_three("options { k = 1; } " + rules, "ab") == "rejects");
  CHECK(outcome_in_three("s: (t 'x')=> t 'x' | t 'y'; t: '(' t ')' | 'n';", "((n))y") == "accepts");
  CHECK(outcome_in_three("s: 'a' 'b'?;", "aa") == "leaves a");
}

TEST_CASE("ANTLR 3's lexer never backs up") {
  const std::string rules = "s: (INT | FLOAT | '..')* EOF; INT: '0'..'9'+; FLOAT: INT '.' INT; GAP: ' ' { skip(); };";
  CHECK(outcome_in_three(rules, "1 ..2 1.2") == "accepts");
  CHECK(outcome_in_three(rules, "1..2") == "rejects");
}

}  // namespace
}  // namespace earley::testing
