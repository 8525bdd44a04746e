#include <doctest/doctest.h>

#include "engine/analysis/samples.h"
#include "tests/notation/outline.h"
#include "tests/notation/verdict.h"

using namespace earley;
using namespace earley::testing;

namespace {

std::shared_ptr<const Language> jison(std::string_view text, const std::map<std::string, std::string>& files = {}) {
  return load(text, "test.jison", files);
}

/// Whether the pattern takes all of the text as one token.
bool is_one_token(const std::string& pattern, std::string_view text, const std::string& definitions = "") {
  return parses(*jison("%lex\n" + definitions + "\n%%\n" + pattern + " return 'T'\n/lex\n%%\ns: T;"), text) == "1";
}

/// "line:column code" for what its samples get.
std::vector<std::string> sample_problems(const Language& language) {
  std::vector<Diagnostic> all;
  for (const SampleResult& result : run_samples(language))
    all.insert(all.end(), result.diagnostics.begin(), result.diagnostics.end());
  return summary(language, all);
}

const std::string kSumLexer =
    "%lex\n%%\n\\s+ /* skip */\n[0-9]+ return 'N'\n\"+\" return '+'\n<<EOF>> return 'EOF'\n/lex\n";

}  // namespace

TEST_CASE("jison: rules, with each kind of action") {
  const auto language =
      jison("%ebnf\n%%\ns: 't'[x] { f(/}/, '}') } | (\"+\" | A)* -> 1 | 2\n | t? %{ } %} | {{ { }} ;\nt: ;\n%%\n}");
  CHECK(outline(language->syntax()) == R"(s: t | ("+" | A){0,} | t{0,1} | ; A= ; t: )");
  CHECK(problems(*language) == "");
  CHECK(language->lexer_kind() == kTokenNames);
}

TEST_CASE("jison: what it refuses, and what it passes over") {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"%%\ns: t\nt: A;", "2:1 tool-error"},
      {"%%\ns: A { } B;", "2:10 syntax"},
      {"%%\ns): A;", ""},
      {"' %%\ns: 'A';", "1:1 tool-error"},
      {"%%\ns: A*;", "2:5 no-effect"},
      {"%%\ns: %empty | A\n;", "2:4 no-effect"},
      {"%expect 1\n%%\ns: %empty\n| A;", "1:1 no-effect"},
      {"%%\ns: A %prec B;", "2:12 no-effect"},
      {"%lex\n%%\n<c>a return 'A'\n/lex\n%%\ns: A;", "3:2 tool-error"},
      {"%lex\n%%\na= return 'A'\n/lex\n%%\ns: A;", "3:2 no-effect"},
      {"%lex\n%%\n{b} return 'A'\n/lex\n%%\ns: A;", "3:2 undefined-symbol"},
      {"%lex\n%%\na return 'A'\n/lex\n%%\ns: A b;", "6:6 undefined-symbol"},
  };
  for (const auto& each : cases) CHECK_MESSAGE(problems(each.first, "a.jison") == each.second, each.first);
  CHECK(problems("%lex\na {b}\nb {a}\n%%\n{a} return 'A'\n/lex\n%%\ns: 'A';", "a.jison") == "5:1 syntax");
}

TEST_CASE("jison: patterns mean what they do to Jison") {
  CHECK(is_one_token("{d}+\".\"{d}", "12.5", "d [0-9]"));
  CHECK(is_one_token("{pair}", "12", "pair {d} {d}\nd [0-9]"));
  CHECK(is_one_token(R"("\n")", "\\n"));
  CHECK(is_one_token("if", "IF", "%options case-insensitive"));
  CHECK_FALSE(is_one_token(R"(\w+)", "é"));
  CHECK_FALSE(is_one_token("[a]|[a][b]", "ab"));
  // A pattern that ends in a letter ends a word, unless the lexer is to be like flex.
  const std::string rules = "%%\n\"a\" return 'A'\n/lex\n%%\ns: A A;";
  CHECK(parses(*jison("%lex\n" + rules), "aa") == "0");
  CHECK(parses(*jison("%lex\n%options flex\n" + rules), "a?a") == "1");
}

TEST_CASE("jison: only a rule that ends in the end's token gets it") {
  const auto language = jison(kSumLexer + "%%\n// @sample 1 + 2\nfile: e EOF;\n// @sample 1 + 2\ne: e '+' e | N;");
  CHECK(sample_problems(*language).empty());
  CHECK(verdict_on(*language) == "ambiguous: 1 + 2 + 3");
  CHECK(sample_problems(*jison(kSumLexer + "%%\n// @sample 1\ne: N;")) == std::vector<std::string>{"9:12 lost-sample"});
}

TEST_CASE("jison: an alternative has the precedence of its first token that has one") {
  const std::string rules = "%left A\n%%\ne: e A B e | N;";
  CHECK(verdict_on(*jison(rules)) == "resolved");
  CHECK(verdict_on(*load("%token B N\n" + rules, "test.y")).starts_with("ambiguous"));
}

TEST_CASE("jison: two alternatives that are alike conflict, though they would not under LALR(1)") {
  const auto language = jison("%%\n// @sample C A\n// @sample C B\ns: a A | b B;\nb: C;\na: C;");
  CHECK(language->tool().build({}).conflicts == ConflictCounts{0, 2});
  // `a` comes first among the state's items, though `b` is written first.
  CHECK(sample_problems(*language) == std::vector<std::string>{"3:14 lost-sample"});
}

TEST_CASE("jison: a lexer in a file of its own") {
  const auto language =
      jison("// @scanner a.jisonlex\n%%\ns: N N;", {{"a.jisonlex", "%%\n\" \" ;\n[0-9] return 'N'\n"}});
  CHECK(problems(*language) == "");
  CHECK(parses(*language, "1 2") == "1");
}

TEST_CASE("jison: its marks tell it from yacc in a file of any name") {
  const auto notation_of = [](const std::string& text, const char* path) {
    return load(text, path)->syntax().notation->name;
  };
  CHECK(notation_of(kSumLexer + "%%\ns: N EOF;", "a.g") == "jison");
  CHECK(notation_of(kSumLexer + "%%\ns: N EOF;", "a.y") == "jison");
  CHECK(notation_of("%ebnf\n%%\ns: N+;", "a.g") == "jison");
  CHECK(notation_of("%lex-param {int a}\n%token N\n%%\ns: N;", "a.g") == "yacc");
}
