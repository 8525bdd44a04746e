#include <doctest/doctest.h>

#include "tests/support/fixtures.h"
#include "tests/support/views.h"

namespace earley::testing {
namespace {

std::shared_ptr<const Language> load_yacc(std::string_view text) { return load(text, "test.y"); }

TEST_CASE("declarations, code and comments are all accounted for") {
  const auto language = load_yacc(R"(%{ char* s = "%}"; /* %} */ %}
%define api.value.type {union { int n; }}
%name-prefix="p"
%union { int n; }
%token <std::pair<int, int>> NUM 300 "number", ID  // the words
%type <n> sum
%destructor { free($$); } ID <*>
%expect 2
#line 7 "source.y"
%start sum
%%
other: ID { if (c == '}') puts("}"); /* } */ }
sum: sum '+' "number" /* one more */ | %empty ;
%%
int main() { // no comment of the grammar
)");
  const Syntax& syntax = language->syntax();
  CHECK(complaints(*language).empty());
  CHECK(syntax.expected_shift_conflicts == 2);
  CHECK(syntax.comments.size() == 3);
  CHECK(mentioned(syntax) == Strings{"sum", "ID", "sum"});
  CHECK(texts_at(syntax, syntax.code) ==
        Strings{R"(%{ char* s = "%}"; /* %} */ %})", "{union { int n; }}", "{ int n; }", "{ free($$); }",
                R"({ if (c == '}') puts("}"); /* } */ })", "\nint main() { // no comment of the grammar\n"});
  CHECK(parses(*language, "+ NUM + number") == "1");
}

TEST_CASE("definitions and alternatives have exact places") {
  const auto language = load_yacc("%token A 1 \"a\"\n%%\ns[top] : A[x] { f(); } %prec A\n  | %empty\n  ;\ns: A A\n");
  const Syntax& syntax = language->syntax();
  const Rule& rule = rule_named(syntax, "s");
  const auto text = [&](Span span) { return syntax.text_at({kMainFile, span}); };
  REQUIRE(rule.definitions.size() == 2);
  CHECK(text(rule.definitions[0].whole) == "s[top] : A[x] { f(); } %prec A\n  | %empty\n  ;");
  CHECK(text(rule.definitions[0].body) == " A[x] { f(); } %prec A\n  | %empty");
  CHECK(text(rule.definitions[1].whole) == "s: A A");
  CHECK(text(rule.alternatives[0].where.span) == "A[x] { f(); } %prec A");
  CHECK(text(rule_named(syntax, "A").definitions[0].whole) == "A 1 \"a\"");
}

TEST_CASE("a rule needs no semicolon, and may go on after one") {
  const auto language = load_yacc("%%\ns: a.b-c ;; | 'x'\na.b-c /* c */ : 'y' '\\n' '\\''");
  CHECK(complaints(*language).empty());
  CHECK(rule_named(language->syntax(), "s").alternatives.size() == 2);
  CHECK(rule_named(language->syntax(), "a.b-c").alternatives[0].items[1].text == "\n");
}

TEST_CASE("an action becomes a hidden rule where something follows it") {
  const auto language = load_yacc("%%\ns: {a} 'x' <int>{b}[mid] {c} %prec 'x' | 'y' {d} | %?{ ok } 'z';");
  const Rule& rule = rule_named(language->syntax(), "s");
  CHECK(rule.alternatives[0].items.size() == 3);
  CHECK(rule.alternatives[1].items.size() == 1);
  CHECK(rule.alternatives[2].items[0].kind == Expression::Kind::Predicate);
  CHECK(language->grammar().symbol(language->grammar().start).name == "s");
  CHECK(parses(*language, "x") == "1");
}

TEST_CASE("names in actions are mentions unless a label hides the symbol") {
  const auto language = load_yacc(R"(%token N
%%
sum: sum[left] term { $sum = $left + $<n>term; f(@term, "$term", $[term], $1, $N); };
term[out]: N { $out = $term + $N; };)");
  CHECK(mentioned(language->syntax()) == Strings{"sum", "term", "term", "term", "N"});
}

TEST_CASE("a character and a string with the same text are different tokens") {
  const auto language = load_yacc("%token PLUS \"+\" '-' \"minus\"\n%%\ns: '+' | PLUS | \"+\" | '-' | \"minus\";");
  CHECK(parses(*language, "'+'") == "1");
  CHECK(parses(*language, "PLUS") == "2");
  CHECK(parses(*language, "'-'") == "2");
}

TEST_CASE("token number 0 is the end of the input") {
  for (const std::string end : {"END", "\"end of file\"", "YYEOF"}) {
    const auto language = load_yacc("%token END 0 \"end of file\"\n%%\ns: 'a' " + end + " | 'b' " + end + " 'b';");
    CHECK(complaints(*language).empty());
    CHECK(parses(*language, "a") == "1");
    CHECK(parses(*language, "b b") == "0");
  }
}

TEST_CASE("error is a token that needs no declaration, and so is a name with a precedence") {
  const auto language = load_yacc("%left MINUS\n%%\ns: error ';' | MINUS | missing;");
  CHECK(complaints(*language) == Strings{"3:24 undefined-symbol", "3:24 tool-error"});
  CHECK(rule_named(language->syntax(), "error").implicit);
  CHECK(rule_named(language->syntax(), "MINUS").kind == Rule::Kind::Token);
}

TEST_CASE("each mistake gets one error, and the other rules still work") {
  const auto check = [](const std::string& text, const std::string& expected) {
    INFO(text);
    const auto language = load_yacc("// @notation yacc\n" + text + "\ngood: 'g';\n");
    CHECK(complaints(*language) == Strings{expected});
    CHECK(grouping(*language, "g", {.start = language->grammar().find_rule("good")}) == "g");
  };
  check("%%\ns: 'a' { switch (x) {\n    default: f(); }\n", "3:8 syntax");
  check("%%\ns: 'a | b;", "3:4 syntax");
  check("%%\ns: '' ;", "3:4 syntax");
  check("%%\ns: 'a'* ;", "3:7 syntax");
  check("%%\ns: 'a' %prec ;", "3:14 syntax");
  check("%%\ns: 'a'; 'b' ;", "3:9 syntax");
  check("%%\ns: '\xFF' ;", "3:5 syntax");
  check("%tokn A\n%%", "2:1 syntax");
  check("%{\nint x;\n%%", "2:1 syntax");
  check("%expect\n%%", "2:1 syntax");
  check("%token A", "3:1 syntax");
  check("%token s\n%%\ns: 'a';", "4:1 syntax");
  check("%left s\n%%\ns: 'a';", "2:7 syntax");
}

TEST_CASE("after many actions that are never closed, a short one still is") {
  std::string text = "%%\n";
  for (int rule = 0; rule < 50; ++rule) text += "bad: { \\\"/* \"\n";
  const auto language = load_yacc("// @notation yacc\n" + text + "good: 'g' { f(); };\n");
  CHECK(complaints(*language).size() == 50);
  CHECK(texts_at(language->syntax(), language->syntax().code) == Strings{"{ f(); }"});
}

TEST_CASE("a BOM, CRLF, tabs and non-ASCII names change nothing") {
  const auto language =
      load_yacc("\xEF\xBB\xBF%token\tZÄHLER\r\n%%\r\ngröße:\tZÄHLER { s = \"a\\\r\n}\"; } // c\r\n\t| größe ZÄHLER");
  CHECK(language->reading_diagnostics().empty());
  CHECK(parses(*language, "ZÄHLER ZÄHLER") == "1");
}

}  // namespace
}  // namespace earley::testing
