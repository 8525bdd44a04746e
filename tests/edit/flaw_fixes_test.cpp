#include <doctest/doctest.h>

#include <random>
#include <string>
#include <vector>

#include "engine/analysis/text_parser.h"
#include "engine/edit/actions/checked_fixes.h"
#include "engine/edit/reread.h"
#include "engine/grammar/random_sentences.h"
#include "tests/edit/check_action.h"

using namespace earley;
using namespace earley::editing;
using namespace earley::testing;

namespace {

std::string antlr(const std::string& rules) { return "=== t.g4\ngrammar t;\n" + rules + "\n"; }

constexpr const char* kNameTokens = "\nLEFT: 'left';\nRIGHT: 'right';\nID: [a-z]+;\nWS: ' ' -> skip;";

/// bison refuses a byte order mark, and then it takes no reading.
std::string after_yacc_fix(std::string_view title, const std::string& marked) {
  const MarkedFiles files("=== t.y\n" + marked);
  const Change change = outcome_of(title, files);
  return change.is_refused() ? change.refusal : apply_edits(files.language().file().text(), change.edits);
}

/// Whether the text is accepted, and the tree that the tool builds.
std::string outcome_on(const Language& language, TextParser& parser, const std::string& text) {
  const Parse parse = parser.parse(text, {.parse = {.explain_rejection = false}});
  if (!parse.accepted()) return "rejected";
  return language.tool()
      .printed_tree({text, language.grammar().start, language.lexer_kind(), parse.forest})
      .value_or("");
}

std::string random_sequence(std::mt19937_64& random, size_t first_rule, bool may_nest) {
  std::string text;
  for (size_t count = 1 + random_below(random, 3); count > 0; --count) {
    const size_t pick = random_below(random, 8);
    if (pick == 0 && may_nest) {
      text += " (" + random_sequence(random, first_rule, false);
      text += " |" + random_sequence(random, first_rule, false) + ")";
    } else if (pick < 3 && first_rule < 3) {
      text += std::string(" ") + "pqr"[first_rule + random_below(random, 3 - first_rule)];
    } else {
      text += pick % 2 == 0 ? " A" : " B";
    }
    if (const size_t sign = random_below(random, 6); sign < 3) text += "?*+"[sign];
  }
  return text;
}

}  // namespace

TEST_CASE("an alternative that never wins is removed") {
  check_action("Remove `A`, which never wins", antlr("‸s: (n | A) EOF;\nn: A | B;\nA: 'a';\nB: 'b';"),
               antlr("s: n EOF;\nn: A | B;\nA: 'a';\nB: 'b';"));
  check_action("with the rule `view`", antlr("s: t EOF;\n‸t: table | view;\ntable: A;\nview: A;\nA: 'a';"),
               antlr("s: t EOF;\nt: table;\ntable: A;\nA: 'a';"));
  check_action("Remove `B` and `C`",
               antlr("‸s: A (A | B | C) EOF | A (B | C | 'd' | 'e') EOF;\nA: 'a';\nB: 'b';\nC: 'c';"),
               antlr("s: A (A | B | C) EOF | A ('d' | 'e') EOF;\nA: 'a';\nB: 'b';\nC: 'c';"));
  check_action("Change `'v'?` to `'v'`", antlr("‸s: ('t'? 'n' | 'v'? 'n') EOF;"),
               antlr("s: ('t'? 'n' | 'v' 'n') EOF;"));
  check_action("adds no sentence", "‸S -> N | x\nN -> x | y\n", "S -> N\nN -> x | y\n");
  CHECK(after_yacc_fix("never wins", "%%\n‸s: n | m ;\nn: 'x' | 'y' ;\nm: 'x' ;\n") == "%%\ns: n ;\nn: 'x' | 'y' ;\n");
}

TEST_CASE("the title says so where the tool's tree changes") {
  const std::string rest = " EOF;\nn: '1' | '2';";
  CHECK(refusal_of("never wins", antlr("‸s: ('1' | n '!'?)" + rest)) == "not offered");
  check_action("Remove `'1'`, which adds no sentence (changes the tree)", antlr("‸s: ('1' | n '!'?)" + rest),
               antlr("s: n '!'?" + rest));
  check_action("Move `'1'` above `n`", antlr("s: v EOF;\nv\n  : n\n  | ‸'1' // one\n  ;\nn: '1' | '2';"),
               antlr("s: v EOF;\nv\n  : '1' // one\n  | n\n  ;\nn: '1' | '2';"));
  CHECK(refusal_of("Move", antlr("s: v EOF;\nv: n | ‸'1';\nn: '1';")) == "Another alternative would then never win.");
}

TEST_CASE("nothing is cut that one long sentence needs") {
  std::string long_way;
  for (int token = 0; token < 60; ++token) long_way += " 'x'";
  const std::string rules = "‸s: (a | b) EOF;\na: 'x' | 'y' 'z'?;\nb: 'x' 'x'? | 'y'" + long_way + ";\nt: a b;";
  CHECK(refusal_of("Remove `b`", antlr(rules)) == "not offered");
  CHECK(refusal_of("Remove", antlr("‸s: (a | 'x') EOF;\na: {p()}? 'x' | 'y';\nt: a;")) == "not offered");
}

TEST_CASE("an alternative goes with its label and its action") {
  check_action("with its action", antlr("s: v EOF;\n‸v: n # Any\n | x='1' {f($x);} # One\n ;\nn: '1' | '2';"),
               antlr("s: v EOF;\nv: n # Any\n ;\nn: '1' | '2';"));
  check_action("with its action", "=== t.y\n%%\n‸s: 'a' { f(); } | 'a' { g(); } ;\n",
               "=== t.y\n%%\ns: 'a' { f(); } ;\n");
  check_action("nearest if", antlr("s: t EOF;\n‸t: 'i' t ('e' t)? {f();} # If\n | 'x' # X\n ;"),
               antlr("s: t EOF;\nt: 'i' t {f();} # If\n | 'i' tClosed 'e' t {f();} # If\n | 'x' # X\n ;\n"
                     "tClosed: 'i' tClosed 'e' tClosed {f();} # IfClosed\n       | 'x' # XClosed\n       ;"));
  check_action("Layer the operators by precedence, left",
               "=== t.y\n%union { int n; }\n%type <n> e op\n%%\n‸e: e op e { $$ = f($1, $3); } | 'n' { $$ = 1; } "
               ";\nop: '+' { $$ = 0; } ;\n",
               "=== t.y\n%union { int n; }\n%type <n> e e_atom op\n%%\ne: e op e_atom { $$ = f($1, $3); } | e_atom ;\n"
               "e_atom: 'n' { $$ = 1; } ;\nop: '+' { $$ = 0; } ;\n");
}

TEST_CASE("neighbours that can be empty are joined") {
  check_action("Change", antlr("‸s: '(' ';'* x='a'? ';'* ')' EOF;"), antlr("s: '(' ';'* (x='a' ';'*)? ')' EOF;"));
  check_action("Change", antlr("‸s: 'a'? 'a'? EOF;"), antlr("s: ('a' 'a'?)? EOF;"));
  check_action("Remove", antlr("‸s: 'b' 'a'* rest+='a'* EOF;"), antlr("s: 'b' 'a'* EOF;"));
  check_action("Change", antlr("‸s: n* ';'* EOF;\nn: 'a' ';'*;\nt: n;"),
               antlr("s: (n+ | ';'*) EOF;\nn: 'a' ';'*;\nt: n;"));
  check_action("Change", "=== t.lark\n‸start: \"b\" A? A?\nA: \"a\"\n", "=== t.lark\nstart: \"b\" (A A?)?\nA: \"a\"\n");
  check_action("Change", "‸s = {'b'}, ['a'], ['a'];\n", "s = {'b'}, [ 'a', ['a'] ];\n");
  check_action("Change", "‸S -> x A A\nA -> a | ε\n", "S -> x a A | x\nA -> a | ε\n");
}

TEST_CASE("a rule loses sentences only if all its users make up for them") {
  const std::string rules = "‸s: ';'* p EOF;\np: ';'* 'a';";
  check_action("in `p`", antlr(rules), antlr("s: ';'* p EOF;\np: 'a';"));
  CHECK(refusal_of("in `p`", antlr(rules + "\nt: 'b' p EOF;")) == "not offered");
}

TEST_CASE("nested repetitions become one") {
  const auto check_flattened = [](const std::string& before, const std::string& after) {
    const std::string tokens = " \"c\"\nA: \"a\"\nB: \"b\"\n";
    const MarkedFiles files("=== t.lark\n‸start: " + before + tokens);
    const Analysed analysed(files);
    const Edits edits = offers_at(analysed.context, files.selection()).at(0).draft({}).edits;
    CHECK(apply_edits(files.language().file().text(), edits) == "start: " + after + tokens);
  };
  check_flattened("(A+)*", "A*");
  check_flattened("(A*)?", "A*");
  check_flattened("(A | B*)+", "(A | B)*");
  check_flattened("(A? B?)*", "(A | B)*");
  check_action("Change", antlr("‸s: (\n  'a'+\n  | 'b'\n  )+ EOF;"), antlr("s: (\n  'a'\n  | 'b'\n  )+ EOF;"));
  check_action("Change `l*` to `l?`", antlr("‸s: l* EOF;\nl: 'a'+;"), antlr("s: l? EOF;\nl: 'a'+;"));
  check_action("Change", "‸s = { { 'a' } }, 'b';\n", "s = { 'a' }, 'b';\n");
}

TEST_CASE("a keyword is taken out of the names") {
  const std::string join = "‸s: t ((LEFT | RIGHT)? 'join' t)* EOF;\n";
  const std::string plain_join = "s: t ((LEFT | RIGHT)? 'join' t)* EOF;\n";
  check_action(
      "Reserve `LEFT` and `RIGHT` here", antlr(join + "t: name name?;\nname: ID | LEFT | RIGHT | 'key';" + kNameTokens),
      antlr(plain_join + "t: name nameUnreserved?;\nname: ID | LEFT | RIGHT | 'key';\nnameUnreserved: ID | 'key';" +
            kNameTokens));
  check_action("everywhere", antlr(join + "t: name name?;\nname: ID | LEFT | RIGHT | 'key';" + kNameTokens),
               antlr(plain_join + "t: name name?;\nname: ID | 'key';" + kNameTokens));
  CHECK(refusal_of("everywhere", antlr("// @sample left\n" + join + "t: name name?;\nname: ID | LEFT;" +
                                       kNameTokens)) == "The sample `left` would parse differently.");
  check_action(
      "which loses no sentence", antlr("‸s: name (LEFT | name) EOF;\nname: ID | LEFT;" + std::string(kNameTokens)),
      antlr("s: name (LEFT | nameButLeft) EOF;\nname: ID | LEFT;\nnameButLeft: ID;" + std::string(kNameTokens)));
}

TEST_CASE("a long list of keywords is shared, and not copied") {
  const std::string many = "'aa' | 'bb' | 'cc' | 'dd' | 'ee' | 'ff' | 'gg' | 'hh' | 'ii'";
  check_action("Take `LEFT`",
               antlr("‸s: name (LEFT | name) EOF;\nname: ID | word;\nword: LEFT | " + many + ";" + kNameTokens),
               antlr("s: name (LEFT | nameButLeft) EOF;\nname: ID | word;\nnameButLeft: ID | wordButLeft;\n"
                     "word: LEFT | wordButLeft;\nwordButLeft: " +
                     many + ";" + kNameTokens));
}

TEST_CASE("a yacc operator with no precedence gets one, or keeps what bison does") {
  const std::string rules = "e: e '+' e { f(); } | e '*' e | e '%' e { g(); } | 'n' ;\n";
  check_action("left-associative: '%' beside '*'", "=== t.y\n%left '+'\n%left '*'\n%%\n‸" + rules,
               "=== t.y\n%left '+'\n%left '*' '%'\n%%\n" + rules);
  CHECK(after_yacc_fix("is shifted after", "%%\n‸s: 'f' s | s '!' | 'n' ;\n") ==
        "%nonassoc PREFER_SHIFT\n%right '!'\n%%\ns: 'f' s %prec PREFER_SHIFT | s '!' | 'n' ;\n");
}

TEST_CASE("a fix removes its own flaw, and leaves the others of its rule") {
  const MarkedFiles files("E -> E + E | n | N\nN -> n\n");
  const Verdicts verdicts = decide(files.language(), {.budget = 0.05});
  const auto titles = checked_fixes(files.language(), verdicts, {}, {}, [](size_t) {});
  REQUIRE(titles.size() == 2);
  const size_t sums = verdicts.flaws[0].cause.kind == Cause::Kind::Associativity ? 0 : 1;
  CHECK(titles[sums].at(0) == "Layer the operators by precedence, left-associative: +");
  CHECK(titles[1 - sums] == std::vector<std::string>{"Remove `N`, which adds no sentence, with the rule `N`"});
}

TEST_CASE("a cut that is proved keeps each sentence and ANTLR's tree, even with no check") {
  std::vector<std::string> texts{""};
  for (size_t next = 0; texts[next].size() < 5; ++next)
    texts.insert(texts.end(), {texts[next] + 'a', texts[next] + 'b'});
  std::mt19937_64 random(15);
  size_t cuts = 0;
  for (int round = 0; round < 60; ++round) {
    std::string rules = "s: p EOF;\n";
    for (size_t rule = 0; rule < 3; ++rule) {
      rules += std::string(1, "pqr"[rule]) + ":" + random_sequence(random, rule + 1, true);
      rules += random_below(random, 3) == 0 ? ";\n" : " |" + random_sequence(random, rule + 1, true) + ";\n";
    }
    const MarkedFiles files(antlr(rules + "A: 'a';\nB: 'b';"));
    const Language& before = files.language();
    if (before.tool().build({}).builds != Answer::Yes) continue;
    const EditContext context(files.names(), {.flaws = known_flaws(before, decide(before, {.budget = 0.003}))});
    TextParser old_parser(before);
    for (const Offer& offer : offers_at(context, {0, static_cast<uint32_t>(before.file().text().size())})) {
      if (offer.promise.fixes == nullptr || !(offer.title.starts_with("Remove") || offer.title.starts_with("Change")))
        continue;
      INFO(rules, offer.title);
      const std::unique_ptr<Language> after = reload(before, offer.draft({}).edits);
      TextParser new_parser(*after);
      for (const std::string& text : texts) {
        const std::string was = outcome_on(before, old_parser, text);
        const std::string is = outcome_on(*after, new_parser, text);
        INFO(text);
        REQUIRE((was == "rejected") == (is == "rejected"));
        if (offer.promise.level == Promise::Level::KeepsChoices) REQUIRE(was == is);
      }
      ++cuts;
    }
  }
  CHECK(cuts > 30);
}
