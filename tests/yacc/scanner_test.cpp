#include <doctest/doctest.h>
#include <fmt/format.h>

#include <string>
#include <vector>

#include "engine/analysis/samples.h"
#include "engine/analysis/text_parser.h"
#include "engine/analysis/token_warnings.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

using Lines = std::vector<std::string>;

constexpr std::string_view kAnyTokens = "%token A B C\n%%\ns: %empty | s A | s B | s C | s '(' | s ')';";

std::shared_ptr<const Language> with_scanner(const std::string& scanner, std::string_view grammar = kAnyTokens) {
  return load(fmt::format("// @scanner s.l\n{}", grammar), "p.y", {{"s.l", scanner}});
}

/// Each token with its text, `!` for an error, and `?` if some code could not be followed.
std::string cut_by(const Language& language, std::string_view text) {
  const auto stream = std::get<TokenStream>(language.lexer().read(text, language.grammar().start, {}));
  std::string shown;
  for (const Token& token : stream.tokens)
    shown += fmt::format("{}:{} ", language.grammar().symbol(token.terminal).name, token.span.in(text));
  return shown + (stream.error ? "!" : "") + (stream.doubts.unfollowed ? "?" : "");
}

std::string cut_by(const std::string& scanner, std::string_view text) {
  const auto language = with_scanner(scanner);
  CHECK(summary(*language, language->reading_diagnostics()).empty());
  return cut_by(*language, text);
}

std::string verdict_on(const Language& language, std::string_view text) {
  const Parse parse = TextParser(language).parse(text);
  if (Reservations(language).about(parse, language.grammar().start, language.lexer_kind()).voids_result)
    return "unknown";
  return parse.accepted() ? "accepted" : parse.outcome == Parse::Outcome::Rejected ? "rejected" : "limit";
}

TEST_CASE("a scanner has definitions, case options, anchors and trailing context") {
  CHECK(cut_by("D [[:digit:]]\n%option caseless\n%%\nif return A;\n{D}{2,3} |\n[a-z]{-}[x]+ return B;\n",
               "IF iFs x 1234") == "A:IF B:iFs B:123 ");
  CHECK(cut_by("%%\n^a return A;\na$ return B;\na+/b*c return C;\n", "aa\naac aaabc") == "A:a B:a C:aa C:aaa ");
  CHECK(cut_by("%option nodefault\n%%\n\"\xC3\xA9\" return A;\n[\\x80-\\xff] return B;\n", "\xC3\xA9\xFF ") ==
        "A:\xC3\xA9 B:\xFF !");
}

TEST_CASE("trailing context is measured in bytes on either side") {
  CHECK(cut_by("%%\nif/[ (]+ return A;\n[0-9]+/\"..\" return B;\n", "if (12..") == "A:if B:12 ");
}

TEST_CASE("a scanner is read alike with a byte order mark, CRLF and no last newline") {
  CHECK(cut_by("\xEF\xBB\xBF%{\r\n#define R(x) \\\r\n return x\r\n%}\r\nW [a-z]+\r\n%%\r\n{W} R(A);", "ab c") ==
        "A:ab A:c ");
}

TEST_CASE("start conditions nest, and a string that one gathers is one token") {
  const std::string scanner = R"(%x NOTE TEXT
%%
<INITIAL,NOTE>"/*" yy_push_state(NOTE);
<NOTE>{
  "*/" yy_pop_state();
  <<EOF>> { yyerror("open"); }
}
\" BEGIN TEXT;
<TEXT>\" { BEGIN(INITIAL); return B; }
[a-z] return A;
[()] return *yytext;
)";
  CHECK(cut_by(scanner, "a/* b /* c */ d */(\"e f\")") == "A:a '(':( B:\"e f\" ')':) ");
  CHECK(cut_by(scanner, "a /*") == "A:a !");
  CHECK(cut_by("%%\na return A;\n<<EOF>> return B;\n", "a") == "A:a B: ");
}

TEST_CASE("a token is returned through macros, functions and C++ names") {
  const auto language = with_scanner(R"(%{
#define KEY(name) { return T_##name; }
static int pick(int c) { switch (c) { case 'x': return T_A; default: return c; } }
%}
%%
a KEY(A)
b return yy::parser::make_B(loc);
c { auto n = std::vector<int>{1}; return yy::parser::token::T_C; }
[x(] return pick(yytext[0]);
)",
                                     fmt::format("%define api.token.prefix {{T_}}\n{}", kAnyTokens));
  CHECK(cut_by(*language, "abcx(") == "A:a B:b C:c A:x '(':( ");
}

TEST_CASE("actions that look at the text or count are followed") {
  CHECK(cut_by("%%\nab { yyless(1); return A; }\nb return B;\nx yymore();\nc+ { if (yyleng > 2) REJECT; return C; }\n",
               "abxbccc") == "A:a B:b B:xb C:cc C:c ");
  CHECK(cut_by("%%\n# { int c; while ((c = input()) && c != ';'); }\na return A;\n", "a#aa;a") == "A:a A:a ");
  CHECK(cut_by(" static int depth;\n%%\n\\< depth++;\n\\> --depth;\na return depth ? B : A;\n", "a<<a>a>a") ==
        "A:a B:a B:a A:a ");
}

TEST_CASE("a saved start condition is followed, and a helper that cannot be read is passed over") {
  const std::string scanner = R"(%x NOTE IN
%%
<*>#    { caller = YY_START; BEGIN(NOTE); }
<NOTE>; BEGIN(caller);
a       { BEGIN(IN); return A; }
<IN>a   { tidy(); return B; }
%%
void tidy() { sort(all.begin(), all.end(), [](auto& a, auto& b) { return a < b; }); if (x) goto out; out:; }
)";
  CHECK(cut_by(scanner, "#a;a#a;a") == "A:a B:a ");
}

TEST_CASE("the parser tries each outcome of an action, and only then rejects") {
  const auto language = with_scanner("%%\n[a-z] { if (is_type(yytext)) return TYPE; return NAME; }\n; return ';';\n",
                                     "%token TYPE NAME\n%%\ns: TYPE NAME ';' | NAME ';' | TYPE ';';");
  CHECK(parses(*language, "a b;") == "1");
  CHECK(parses(*language, "a;") == "1");
  CHECK(verdict_on(*language, "a b c;") == "rejected");
}

TEST_CASE("a rejection after code that cannot be followed is unknown, until a tag stands in") {
  const std::string scanner = "%%\n[a-z]+ return lookup(yytext);\n[0-9] return NUM;\n";
  const std::string grammar = "%token NUM LET THING\n%%\n// @reject 1 let\ns: NUM LET THING;";
  const auto language = with_scanner(scanner, grammar);
  CHECK(verdict_on(*language, "1 let x") == "accepted");
  CHECK(verdict_on(*language, "1 1 let") == "rejected");
  CHECK(
      run_samples(*language).at(0).reservation.note ==
      "rests on the action of `[a-z]+` (s.l:2), which cannot be run here; `@token NAME PATTERN` would stand in for it");
  const auto tagged = with_scanner(scanner, "// @token LET 'let'\n// @token THING /[a-z]+/\n" + grammar);
  CHECK(verdict_on(*tagged, "1 let x") == "accepted");
  CHECK(verdict_on(*tagged, "1 let let") == "rejected");
}

TEST_CASE("a parser that steers its scanner makes rejections unknown") {
  const auto language = with_scanner("%x RAW\n%%\na return A;\n<RAW>a return B;\n%%\nvoid raw() { BEGIN(RAW); }\n",
                                     "%token A B\n%%\ns: A { raw(); } B;");
  CHECK(verdict_on(*language, "aa") == "accepted");
  CHECK(verdict_on(*language, "aaa") == "unknown");
}

TEST_CASE("a scanner that takes no text is stopped") {
  CHECK(verdict_on(*with_scanner("%%\na yyless(0);\n"), "a") == "limit");
  CHECK(verdict_on(*with_scanner("%%\na for (;;) count();\n"), "aa") != "rejected");
}

TEST_CASE("tokens that the scanner never gives are dead") {
  const auto language =
      with_scanner("%x NEVER\n%%\n[a-z]+ return A;\nif return B;\n<NEVER>c return C;\n\\( return '(';\n");
  Lines messages;
  for (const Diagnostic& warning : dead_token_warnings(*language)) messages.push_back(warning.message);
  CHECK(messages ==
        Lines{"`B` can never match: `A` takes `if`. The scanner's earlier rule wins a tie. Move its rule up.",
              "`C` can never match: the scanner never enters the start condition `NEVER`.",
              "The scanner never returns ')'. Add a rule for it there, or take it out of the grammar."});
  CHECK(dead_token_warnings(*with_scanner("%%\n[a-z]+ return lookup(yytext);\n")).empty());
}

TEST_CASE("sentences are spelled as the scanner's text") {
  const auto language = with_scanner(
      "%x S\n%%\nlet return A;\n[a-z]+ return B;\n' BEGIN S;\n<S>' { BEGIN 0; return C; }\n. return yytext[0] == ' ' ? "
      "0 : yytext[0];\n\\n ;\n");
  const auto names = std::get<TokenStream>(language->lexer(kTokenNames).read("A ( B C )", kNone, {}));
  std::vector<SymbolId> terminals;
  terminals.reserve(names.tokens.size());
  for (const Token& token : names.tokens) terminals.push_back(token.terminal);
  CHECK(language->lexer().spell(terminals, language->grammar().start, 0) == "let(a'')");
}

TEST_CASE("samples in token names keep working beside real ones") {
  const auto language = with_scanner(
      "%%\n[0-9]+ return NUM;\n[A-Z]+ return ID;\n\\+ return '+';\n",
      "%token NUM ID\n%%\n// @sample NUM + NUM\n// @sample 1+2\n// @reject ID\n// @reject X\ns: NUM '+' NUM;");
  for (const SampleResult& result : run_samples(*language)) CHECK_MESSAGE(result.ok(), result.text);
}

TEST_CASE("mistakes in a scanner are errors, and leave rejections unknown") {
  const auto language = with_scanner("%%\n{NONE} return A;\n<NO>a ;\n[b-a] ;\n(b ;\nc { return B;\n");
  Lines lines;
  for (const Diagnostic& each : language->syntax().diagnostics)
    lines.push_back(fmt::format("{}", language->syntax().files[each.where.file]->line_of(each.where.span.begin) + 1));
  CHECK(lines == Lines{"2", "3", "4", "5", "6"});
  const auto missing = load(fmt::format("// @scanner s.l\n{}", kAnyTokens), "p.y");
  CHECK(summary(*missing, missing->reading_diagnostics()) == Lines{"1:13 import"});
  CHECK(verdict_on(*missing, "a") == "unknown");
}

TEST_CASE("what bison's parser does is unknown where an action can refuse the text") {
  const auto language = load("%%\n// @sample a\n// @sample b\ns: 'a' | 'b' { if (bad()) YYERROR; };", "p.y");
  const std::vector<SampleResult> results = run_samples(*language);
  CHECK(results.at(0).tool.accepts == Answer::Yes);
  CHECK(results.at(1).tool.accepts == Answer::Unknown);
}

TEST_CASE("tags cover a hand-written lexer") {
  const auto language = load(
      "// @token NAME /[a-z]+/\n// @skip / +/\n// @skip /#.*/\n// @indent NL IN OUT\n%token NAME NL IN OUT RARE IF "
      "\"if\"\n%%\n"
      "s: line | s line;\nline: NAME NL | IF NAME ':' NL IN s OUT | '!' RARE NL;",
      "p.y");
  CHECK(verdict_on(*language, "if a: # why\n\n  if iffy:\n    b\nc") == "accepted");
  CHECK(verdict_on(*language, "if a:\n    b\n  c\n") == "rejected");
  CHECK(verdict_on(*language, "a\n! 1\n") == "unknown");
}

// The same in other notations.

TEST_CASE("ANTLR's predicates are tried both ways") {
  const auto language =
      load("grammar T; s: A '/' A '/' A | '=' RE | ';'; RE: '/' [a-z]+ '/' {may()}?; A: [a-z];", "T.g4");
  CHECK(parses(*language, "a/b/c") == "1");
  CHECK(parses(*language, "=/b/") == "1");
  CHECK(verdict_on(*language, "a/b/") == "unknown");
  CHECK(verdict_on(*language, ";a/b/") == "rejected");
}

TEST_CASE("the commands behind an ANTLR action's conditions are tried") {
  CHECK(verdict_on(*load("grammar T; tokens { KEY } s: KEY A; A: [a-z] { if (isKey()) setType(KEY); };", "T.g4"),
                   "ab") == "accepted");
}

TEST_CASE("an ANTLR grammar that declares INDENT and DEDENT gets its indentation") {
  const std::string rules =
      "tokens { INDENT, DEDENT } s: line+ EOF; line: e NL | 'if' e ':' NL INDENT line+ DEDENT; e: A | '(' e ')';"
      "A: [a-z]; NL: '\\r'? '\\n' ' '* { onNewLine(); }; WS: ' ' -> skip; @lexer::members { Token nextToken() {} }";
  const std::string head = "grammar T; " + rules.substr(rules.find("@lexer")) + rules.substr(0, rules.find("@lexer"));
  const auto language = load(head, "T.g4");
  CHECK(verdict_on(*language, "\nif (a\n):\r\n  if b:\n\n    c\nd") == "accepted");
  CHECK(verdict_on(*language, "a\n  b\n") == "unknown");
  CHECK(verdict_on(*load("// @indent NL INDENT DEDENT\n" + head, "T.g4"), "a\n  b\n") == "rejected");
}

TEST_CASE("ANTLR reads stray bytes as U+FFFD, and Lark refuses them") {
  const auto language = load(R"(grammar T; s: BAD 'a' BAD BAD EOF; BAD: '\uFFFD';)", "T.g4");
  CHECK(verdict_on(*language,
                   "\xE2\x82"
                   "a\xFF\xC0") == "accepted");
  CHECK(verdict_on(*load("start: /./", "t.lark"), "\xFF") == "rejected");
}

TEST_CASE("a terminal that Lark only declares makes a rejection unknown from where it could come") {
  const std::string rules = "start: \"a\" \"b\" MORE\n%declare MORE\n";
  CHECK(verdict_on(*load(rules, "t.lark"), "aa") == "rejected");
  CHECK(verdict_on(*load(rules, "t.lark"), "abc") == "unknown");
  CHECK(verdict_on(*load("// @token MORE /c+/\n// @skip ' '\n" + rules, "t.lark"), "a b cc") == "accepted");
}

}  // namespace
}  // namespace earley::testing
