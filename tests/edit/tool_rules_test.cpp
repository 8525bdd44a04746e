// Edits that the grammar alone allows, and that would change what the author's own tool does with it.
#include <doctest/doctest.h>

#include <algorithm>

#include "engine/edit/rename.h"
#include "tests/edit/check_action.h"

using namespace earley;
using namespace earley::editing;
using namespace earley::testing;

namespace {

std::string refusal_of_name(std::string_view name, std::string_view marked) {
  const MarkedFiles files(marked);
  return rename(files.names(), files.occurrence(), name, files.neighbours()).refusal;
}

bool names_antlr_error(const std::string& refusal, int number) {
  INFO(refusal);
  return refusal.starts_with("The result would not build with ANTLR") &&
         refusal.find(std::to_string(number)) != std::string::npos;
}

}  // namespace

TEST_CASE("a token keeps its name where Lark breaks a tie by it") {
  const std::string tie =
      "=== ren.lark\nstart: item\n?item: ‸A | B \"x\" -> foo\n  | other\nother: \"o\" -> oo\nA: /[a-c]/\nB: /[c-e]/\n";
  CHECK(refusal_of_name("Z", tie).find("`c`") != std::string::npos);
  CHECK(refusal_of_name("AA", tie) == "");
  CHECK(refusal_of_name("Z", "=== t.lark\nstart: ‸A | B\nA: /[a-b]/\nB: /[c-d]/\n") == "");
}

TEST_CASE("a rename does not hide a name from Lark's trees, or show it") {
  const std::string why = "Lark leaves a name that starts with `_` out of its trees, so they would change.";
  CHECK(refusal_of_name("_item", "=== t.lark\nstart: ‸item\nitem: \"a\"\n") == why);
  CHECK(refusal_of_name("COMMA", "=== t.lark\nstart: ‸_COMMA\n_COMMA: \",\"\n") == why);
  CHECK(refusal_of_name("one", "=== t.lark\nstart: ‸item | \"1\" -> one\nitem: \"a\"\n")
            .starts_with("`one` already names an alternative"));
}

TEST_CASE("inlining keeps the tokens that Lark keeps") {
  check_action("Inline", "=== bang.lark\nstart: NUM ‸op NUM\n!op: \"+\" | \"-\"\nNUM: /[0-9]+/\n",
               "=== bang.lark\n!start: NUM (\"+\" | \"-\") NUM\nNUM: /[0-9]+/\n");
  CHECK(refusal_of("Inline", "=== t.lark\nstart: \"(\" ‸op \")\"\n!op: \"+\" | \"-\"\n") ==
        "The tree that Lark builds for `(+)` would change.");
  CHECK(refusal_of("Inline", "=== t.lark\n!start: \"(\" ‸op \")\"\nop: \"+\"\n") ==
        "The tree that Lark builds for `(+)` would change.");
}

TEST_CASE("a rule that is inlined into a `?` rule lives on as an alias") {
  check_action("Inline", "=== t.lark\n?start: ‸pair | N\npair: N \",\" N\nN: /[0-9]/\n",
               "=== t.lark\n?start: N \",\" N -> pair | N\nN: /[0-9]/\n");
}

TEST_CASE("a token of white space counts in Lark's tree") {
  CHECK(refusal_of("Inline", "=== t.lark\nstart: ‸op _NL\n!op: \"+\"\n_NL: \"\\n\"\n")
            .starts_with("The tree that Lark builds"));
}

TEST_CASE("extracting keeps Lark's tree, and updates a @tree") {
  check_action("Extract",
               "=== tree.lark\n// @sample a=1\n// @tree [start [pair a = [val 1]]]\n\nstart: pair\npair: «NAME \"=\"» "
               "val\nval: /[0-9]+/\nNAME: /[a-z]+/\n",
               "=== tree.lark\n// @sample a=1\n// @tree [start [pair [_pair_part a =] [val 1]]]\n\nstart: pair\npair: "
               "_pair_part val\n_pair_part: NAME \"=\"\nval: /[0-9]+/\nNAME: /[a-z]+/\n");
  check_action("Extract", "=== t.lark\n?start: «N \"+\" N -> add | N \"-\" N -> sub» | N\nN: /[0-9]/\n",
               "=== t.lark\n?start: start_part | N\n?start_part: N \"+\" N -> add | N \"-\" N -> sub\nN: /[0-9]/\n");
  // Lark writes a None for each item of a `[ ]` that is left out.
  CHECK(refusal_of("Extract", "=== t.lark\nstart: \"x\" [«N N»]\nN: /[0-9]/\n") ==
        "The tree that Lark builds for `x` would change.");
}

TEST_CASE("inlining keeps the reading that ANTLR takes") {
  CHECK(refusal_of("Inline", "=== P.g4\ngrammar P;\ns: e EOF;\ne: ‸neg | e '+' e | N;\nneg: '-' e;\nN: [0-9];\n")
            .ends_with("would go from 2 parses to 1 parse."));
  CHECK(refusal_of("Factor", "=== t.g4\ngrammar t;\ns: x y EOF;\n‸x: 'a' | 'a' 'b';\ny: 'b'?;\n") ==
        "`ab` has several parses, and ANTLR 4 would take another one.");
}

TEST_CASE("an edit is checked from every rule that reaches it") {
  const std::string refusal = refusal_of("Extract", R"(
=== extract.y
%right P
%right 'b' 'c'
%left 'd' 'a'
%%
r0: 'd';
r1: 'a' %prec 'c' | 'c' 'a' | r0 r2;
r2: r3 r3 | 'c' r0 'a' %prec 'c';
r3: 'a' | «'a'» r3 | r3 'c' r3;
)");
  CHECK(refusal != "");
  CHECK(refusal != "not offered");
}

TEST_CASE("nothing is extracted or created where ANTLR would refuse it") {
  CHECK(names_antlr_error(
      refusal_of("Extract", "=== R2.g4\ngrammar R2;\ne: e op=(«'*' | '/'») e | e op=('+' | '-') e | N;\nN: [0-9];\n"),
      130));
  CHECK(names_antlr_error(refusal_of("Extract", "=== g.g4\ngrammar g;\nr: 'b' ~«'a'»;\nA: 'a';\nB: 'b';\n"), 50));
  CHECK(names_antlr_error(
      refusal_of("Extract",
                 "=== S.g4\ngrammar S;\ns\n@after { print($n.text); }\n: «'x' n=name» 'y' EOF;\nname: A;\nA: 'a';\n"),
      63));
  CHECK(names_antlr_error(
      refusal_of("Extract", "=== K.g4\ngrammar K;\ns: ePart=A e EOF;\ne: «A B» | C;\nA:'a'; B:'b'; C:'c';\n"), 69));
  CHECK(refusal_of("Create", "=== C5.g4\nparser grammar C5;\ns: ‸FOO;\n")
            .starts_with("The result would not build with ANTLR"));
  CHECK(refusal_of("left recursion", "=== t.g\ngrammar t;\noptions { output=AST; }\n‸l: 'a' ',' l | 'a';\n")
            .starts_with("The result would not build with ANTLR"));
}

TEST_CASE("no name is given that ANTLR would refuse") {
  const auto grammar = [](const std::string& item, const std::string& id) {
    return "=== G.g4\ngrammar G;\ns: x=" + item + " rest+=" + id + R"( EOF;
item: ID '+' ID # Add | ID # One;
f[int depth] returns [int value] locals [int tmp]: item {$value = $item.start.getLine();};
ID: [a-z]+;
WS: ' ' -> skip;
)";
  };
  for (const auto& [name, number] : {std::pair("x", 69), {"add", 124}, {"depth", 138}, {"tmp", 140}}) {
    CHECK(names_antlr_error(refusal_of_name(name, grammar("‸item", "ID")), number));
  }
  for (const char* keyword : {"mode", "options", "import"})
    CHECK(refusal_of_name(keyword, grammar("‸item", "ID")) != "");
  for (const char* name : {"SKIP", "MORE", "HIDDEN"})
    CHECK(names_antlr_error(refusal_of_name(name, grammar("item", "‸ID")), 159));
  CHECK(refusal_of_name("term", grammar("‸item", "ID")) == "");

  const std::string lexer =
      "=== L.g4\nlexer grammar L;\nchannels { NOTES }\n‸A: 'a' -> pushMode(INNER);\nmode INNER;\nB: 'b' -> "
      "channel(NOTES);\n";
  CHECK(names_antlr_error(refusal_of_name("INNER", lexer), 170));
  CHECK(names_antlr_error(refusal_of_name("NOTES", lexer), 161));
}

TEST_CASE("an if that has a %prec gets no second one") {
  check_action(
      "nearest if", "=== d.y\n%token IF ELSE X\n%precedence LOW\n%%\n‸s: IF s %prec LOW | IF s ELSE s | X;\n",
      "=== d.y\n%token IF ELSE X\n%precedence LOW\n%nonassoc ELSE\n%%\ns: IF s %prec LOW | IF s ELSE s | X;\n");
}

TEST_CASE("no name is given that bison would refuse") {
  for (const char* name : {"error", "YYUNDEF", "YYEOF", "é"}) {
    CHECK_MESSAGE(refusal_of_name(name, "=== d.y\n%token IF X\n%%\n‸s: IF s | X;\n") != "", name);
  }
}

TEST_CASE("%expect follows an edit that removes a conflict") {
  // Bison takes no byte order mark, so this is not tried on a file with one.
  const MarkedFiles files("=== expect.y\n%expect 1\n%%\ns: ‸opt 'a' 'b' | 'a' 'c';\nopt: %empty | 'x';\n");
  CHECK(apply_edits(files.language().file().text(), outcome_of("Inline", files).edits) ==
        "%expect 0\n%%\ns: 'a' 'b' | 'x' 'a' 'b' | 'a' 'c';\n");
}

TEST_CASE("ANTLR's error for indirect left recursion has a fix") {
  const MarkedFiles files("=== t.g4\ngrammar t;\ns: e EOF;\ne: add | N;\nadd: e '+' e;\nN: [0-9];\n");
  const Analysed analysed(files);
  const auto error = std::ranges::find(analysed.context.known.diagnostics, "tool-error", &Diagnostic::code);
  REQUIRE(error != analysed.context.known.diagnostics.end());
  const Offers offers = offers_at(analysed.context, error->where.span);
  const auto fix = std::ranges::find(offers, "tool-error", &Offer::code);
  REQUIRE(fix != offers.end());
  CHECK(apply_edits(files.language().file().text(), carry_out(analysed.context, *fix, {}).edits) ==
        "grammar t;\ns: e EOF;\ne: e '+' e | N;\nN: [0-9];\n");
}

TEST_CASE("a token that never matches is moved") {
  check_action("Move", "=== t.g4\ngrammar t;\ns: OPEN ID;\nID: [a-z]+;\n‸OPEN: 'open';\n",
               "=== t.g4\ngrammar t;\ns: OPEN ID;\nOPEN: 'open';\nID: [a-z]+;\n");
}
