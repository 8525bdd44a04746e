#include <doctest/doctest.h>

#include <algorithm>

#include "engine/edit/actions/rewrite_check.h"
#include "tests/edit/check_action.h"

using namespace earley;
using namespace earley::editing;
using namespace earley::testing;

namespace {

/// What the check says of putting `text` in place of the selection.
std::string objection_to(std::string text, std::string_view marked) {
  const MarkedFiles files(marked);
  const Analysed analysed(files);
  const std::vector<KnownFlaw>& flaws = analysed.context.known.flaws;
  return check_rewrite(
             analysed.context, {TextEdit::replace(files.selection(), std::move(text))},
             {.level = Promise::Level::KeepsSentences, .rule = 0, .fixes = flaws.empty() ? nullptr : &flaws.front()},
             {})
      .refusal;
}

}  // namespace

TEST_CASE("the check stops a rewrite that breaks its promise") {
  CHECK(objection_to("E + n", "E -> «E + E» | n\n") == "");
  CHECK(objection_to("n | E + E", "E -> «E + E» | n\n") == "The witness would keep both readings.");
  CHECK(objection_to("S a a", "# @sample a b\nS -> «a S» | b\n") == "The sample `a b` would parse differently.");
  CHECK(objection_to("S a", "S -> «a S» | b\n") == "`S` would lose the sentence `a b`.");
  CHECK(objection_to("'a'", "=== t.y\n%%\ns: «'a' { f(); }» ;\n") == "A comment or an action would be lost.");
  CHECK(objection_to("'a'", "=== t.y\n%%\ns: «/* why */ 'a'» ;\n") == "A comment or an action would be lost.");
  CHECK(objection_to("(", "=== t.lark\nstart: «\"a\"»\n") == "The result could not be read as it was meant.");
}

TEST_CASE("a misspelt name is changed everywhere") {
  check_action("Change to `item` in all 2 places", "start: ‸itme \",\" itme\nitem: \"a\"\n",
               "start: item \",\" item\nitem: \"a\"\n");
  check_action("Change to `digit`", "<n> ::= <‸Digt>\n<digit> ::= '0'\n", "<n> ::= <digit>\n<digit> ::= '0'\n");
  CHECK(refusal_of("Change to", "start: ‸wholly\nitem: \"a\"\n") == "not offered");
}

TEST_CASE("a missing name is defined in the file's own manner") {
  check_action("Create the rule", "start: ‸item // why\nother: \"b\"",
               "start: item // why\nitem: \"item\"\nother: \"b\"");
  check_action("Create the rule", "<s> ::= <‸item> 'a' ;\n", "<s> ::= <item> 'a' ;\n<item> ::= 'item' ;\n");
  check_action("Create the token", "=== t.g4\ngrammar t;\ns\n  : A ‸LET\n  ;\n\nt : A ;\n\nA : 'a' ;\n",
               "=== t.g4\ngrammar t;\ns\n  : A LET\n  ;\n\nt : A ;\n\nA : 'a' ;\n\nLET : 'LET' ;\n");
  check_action("Declare the token", "=== t.y\n%token A\n\n%%\ns: A ‸B ;\n",
               "=== t.y\n%token A\n%token B\n\n%%\ns: A B ;\n");
  check_action("Import `INT`", "=== t.lark\nstart: ‸INT\n", "=== t.lark\nstart: INT\n%import common.INT\n");
  CHECK(refusal_of("Import", "=== t.lark\nstart: ‸UNHEARD_OF\n") != "");
}

TEST_CASE("items, groups and alternatives are extracted") {
  check_action("Extract", "start: \"a\" («\",\" \"b\"»)* // list\n",
               "start: \"a\" (_start_part)* // list\n_start_part: \",\" \"b\"\n");
  check_action("Extract", "=== t.g4\ngrammar t;\ns: 'a'«('b' | 'c')»;\n",
               "=== t.g4\ngrammar t;\ns: 'a'sPart;\n\nsPart: 'b' | 'c';\n");
  check_action("Extract", "S -> a\n   | «b # bee\n   | c»\n", "S -> a\n   | S_part\nS_part -> b # bee\n        | c\n");
  CHECK(refusal_of("Extract", "=== t.y\n%%\ns: «'a' 'b'» 'c' { $$ = $3; } ;\n") == "not offered");
  CHECK(refusal_of("Extract", "start: \"a\" «\"b\" | \"c\"» \"d\"\n") == "not offered");
  CHECK(refusal_of("Extract", "start: l{\"a\"}\nl{x}: «x x» x\n") == "not offered");
}

TEST_CASE("a refactoring leaves a grammar that its own tool reads as before") {
  const std::string conflicts = "The LALR(1) tables would have more conflicts.";
  CHECK(refusal_of("Extract", "=== t.y\n%left '*'\n%%\ne: e «'*'» e | 'n';\n") == conflicts);
  CHECK(refusal_of("Extract", "=== t.y\n%%\ns: «'a'» 'x' 'p' | 'a' 'x' 'q';\n") == conflicts);
  CHECK(refusal_of("Extract", "=== t.y\n%%\ne: e '*' e | «'(' e ')'» | 'n';\n") == "");

  CHECK(refusal_of("Extract", "=== t.g4\ngrammar t;\ne: «e '*' e» | e '+' e | 'n';\n") == "not offered");
  CHECK(refusal_of("Extract", "=== t.g4\ngrammar t;\ne: e '*' e | «'-' e» | 'n';\n") == "not offered");
  CHECK(refusal_of("Extract", "=== t.g4\ngrammar t;\ne: e «('*' | '/')» e | 'n';\n") == "");
  CHECK(refusal_of("Extract", "=== t.g4\ngrammar t;\ns: x=«N» N;\nN: 'n';\n") == "not offered");

  const std::string antlr3 = "=== t.g\ngrammar t;\noptions { output=AST; }\n";
  CHECK(refusal_of("Extract", antlr3 + "s: «N M» -> ^(N M);\nN: 'n';\nM: 'm';\n") == "not offered");
  CHECK(refusal_of("Inline", antlr3 + "s: ‸p^ 'x';\np: 'a' 'b';\n") == "not offered");
  CHECK(refusal_of("repetition", antlr3 + "‸l: 'a' ',' l | 'a';\n") == "");
}

TEST_CASE("a rule is inlined") {
  check_action("everywhere", "start: sign \"1\" sign*\n\n‸sign: \"+\" | \"-\"\n\nX: \"x\"\n",
               "start: (\"+\" | \"-\") \"1\" (\"+\" | \"-\")*\n\nX: \"x\"\n");
  check_action("here", "start: ‸pair pair?\npair: \"a\" \"b\"\n", "start: \"a\" \"b\" pair?\npair: \"a\" \"b\"\n");
  check_action("everywhere", "S -> a ‸B c | B\nB -> b | ε # optional\n", "# optional\nS -> a b c | a c | b | ε\n");
  CHECK(refusal_of("Inline", "start: l{‸x}\nl{a}: a a\nx: \"1\" | \"2\"\n") == "not offered");
  CHECK(refusal_of("Inline", "S -> ‸L\nL -> a L | a\n") == "not offered");
  CHECK(refusal_of("remove it", "S -> ‸B c\n# @sample b\nB -> b\n") == "not offered");
  CHECK(refusal_of("Inline", "=== t.y\n%%\ns: ‸p 'c' { $$ = $2; } ;\np: 'a' 'b' ;\n") == "not offered");
}

TEST_CASE("a sample's tree is recorded") {
  check_action("Record", "# @sample a‸ b\nS -> a B\nB -> b\n",
               "# @sample a b\n# @tree [S a [B b]]\nS -> a B\nB -> b\n");
  check_action("Record", "=== t.y\n%%\n/*\n * @sample ‸a\n */\ns: 'a';\n",
               "=== t.y\n%%\n/*\n * @sample a\n * @tree [s a]\n */\ns: 'a';\n");
  check_action("Record", "=== t.y\n%%\n/* @sample ‸a */\ns: 'a';\n",
               "=== t.y\n%%\n/* @sample a */\n/* @tree [s a] */\ns: 'a';\n");
  check_action("Replace the @tree", "# @sample a\n# @tree [S ‸[A a]]\nS -> a\n",
               "# @sample a\n# @tree [S a]\nS -> a\n");
}

TEST_CASE("a rejected sample is offered the rule or the lexer that accepts it") {
  check_action("from `S`", "S -> A b\n# @sample ‸a b\nA -> a\n", "S -> A b\n# @sample(from=S) a b\nA -> a\n");
  check_action("from `S`", "S -> A b\n# @sample(parses=any) ‸a b\nA -> a\n",
               "S -> A b\n# @sample(from=S, parses=any) a b\nA -> a\n");
  check_action("from `S`", "S -> A b\n# @sample() ‸a b\nA -> a\n", "S -> A b\n# @sample(from=S) a b\nA -> a\n");
  check_action("`dynamic` lexer", "// @sample ‸ab\nstart: \"a\" \"b\" | \"ab\" \"c\"\n",
               "// @lexer dynamic\n// @sample ab\nstart: \"a\" \"b\" | \"ab\" \"c\"\n");
}

TEST_CASE("an ambiguous sample can expect its count") {
  check_action("Expect", "# @sample ‸a a a\nS -> S S | a\n", "# @sample(parses=2) a a a\nS -> S S | a\n");
}

TEST_CASE("an unused alternative gets a sample") {
  check_action("Write a sample", "# @sample a\nS -> a | ‸( S )\n", "# @sample a\n# @sample ( a )\nS -> a | ( S )\n");
  check_action("Write a sample", "start: ‸\"a\\n\"\n", "// @sample(escaped) a\\n\nstart: \"a\\n\"\n");
  CHECK(refusal_of("Write a sample", "# @sample a\nS -> ‸a | b\n") == "not offered");
}

TEST_CASE("a witness is kept, or the ambiguity is marked as intended") {
  check_action("Keep", "‸E -> E + E | n\n", "# @sample n + n + n\nE -> E + E | n\n");
  check_action("Mark", "=== t.y\n%%\n‸e: e e | 'n';\n", "=== t.y\n%%\n/* @ambiguous(only) n n n */\ne: e e | 'n';\n");
  CHECK(refusal_of("Mark", "# @ambiguous(only) n + n + n\n‸E -> E + E | n\n") == "not offered");
  check_action("intended: `x`", "‸E -> E + E | n | x | x\n", "# @ambiguous(only) x\nE -> E + E | n | x | x\n");
  check_action("Mark", "=== t.lark\nstart: l{\"a\"}\n‸l{x}: x | x\n",
               "=== t.lark\nstart: l{\"a\"}\n// @ambiguous(only, from=start) a\nl{x}: x | x\n");
  CHECK(refusal_of("Mark", "# @ambiguous\n‸E -> E + E | n\n") == "not offered");
}

TEST_CASE("a duplicate is removed") {
  check_action("duplicate", "‸S -> a | b | a | c\n", "S -> a | b | c\n");
  check_action("duplicate", "‸S -> a\nS -> b\nS -> a\n", "S -> a\nS -> b\n");
  check_action("duplicate", "‸start: \"a\"\n     | \"a\" // again\n     | \"b\"\n",
               "start: \"a\"\n     // again\n     | \"b\"\n");
  check_action("duplicate", "‸start: (\"a\" | \"b\" | \"a\") \"c\"\n", "start: (\"a\" | \"b\") \"c\"\n");
}

TEST_CASE("operators are layered by precedence") {
  check_action("left-associative: + -, then *, then -", R"(
// @sample(parses=any) 1+2*3
?‸expr: expr "*" expr -> mul
     // additive
     | expr "+" expr // plus
     | expr "-" expr
     | "-" expr
     | /[0-9]/ // digit
)",
               R"(
// @sample(parses=any) 1+2*3
// additive
?expr: expr "+" expr_product // plus
     | expr "-" expr_product
     | expr_product
?expr_product: expr_product "*" expr_unary -> mul
             | expr_unary
?expr_unary: "-" expr_unary
           | /[0-9]/ // digit
)");
  check_action("right-associative", "‸E -> E ^ E | ( E ) | n\n", "E -> E_atom ^ E | E_atom\nE_atom -> ( E ) | n\n");
  check_action("left-associative", "‸E -> E + E\nE -> n\n", "E -> E + E_atom\nE -> E_atom\nE_atom -> n\n");
  check_action("right-associative", "=== t.y\n%%\n‸e\n\t: e op e\n\t| 'n'\n\t;\n\nop: '+' | '-';\n",
               "=== t.y\n%%\ne\n\t: e_atom op e\n\t| e_atom\n\t;\n\ne_atom\n\t: 'n'\n\t;\n\nop: '+' | '-';\n");
}

TEST_CASE("in yacc, precedence is declared") {
  check_action("left-associative", R"(
=== t.y
%token NUM
%%
‸e: e '*' e { $$ = $1 * $3; } | e '-' e | '-' e { $$ = -$2; } | NUM ;
)",
               R"(
=== t.y
%token NUM
%left '-'
%left '*'
%right UNARY
%%
e: e '*' e { $$ = $1 * $3; } | e '-' e | '-' e %prec UNARY { $$ = -$2; } | NUM ;
)");
  check_action("left-associative", "=== t.y\n%left '*'\n%%\n‸e: e '*' e | e '/' e | e '+' e | 'n' ;\n",
               "=== t.y\n%left '+'\n%left '*' '/'\n%%\ne: e '*' e | e '/' e | e '+' e | 'n' ;\n");
}

TEST_CASE("an else is bound to the nearest if") {
  check_action("nearest if", "‸S -> if c S | if c S else S | while c S | x\n",
               "S -> if c S | if c S_closed else S | while c S | x\n"
               "S_closed -> if c S_closed else S_closed | while c S_closed | x\n");
  check_action("nearest if", R"(
=== t.lark
stmt: if_stmt | "x" | "y" | "z"
‸if_stmt: "if" stmt ["else" stmt]
)",
               R"(
=== t.lark
stmt: if_stmt | stmt_simple
stmt_closed: if_stmt_closed | stmt_simple
stmt_simple: "x" | "y" | "z"
if_stmt: "if" stmt | "if" stmt_closed "else" stmt
if_stmt_closed: "if" stmt_closed "else" stmt_closed
)");
  check_action("nearest if", "‸S -> if c S T | x\nT -> else S | ε\n",
               "S -> if c S | if c S_closed else S | x\nS_closed -> if c S_closed else S_closed | x\n");
  check_action("nearest if", "=== t.y\n%token IF ELSE\n%%\n‸s: IF s { f(); } | IF s ELSE s | 'x' ;\n",
               "=== t.y\n%token IF ELSE\n%nonassoc NO_ELSE\n%nonassoc ELSE\n%%\ns: IF s %prec NO_ELSE { f(); } | IF s "
               "ELSE s | 'x' ;\n");
}

TEST_CASE("operators with a rule each are layered in place") {
  check_action("left-associative", "E -> Add | Mul | n\n‸Add -> E + E\nMul -> E * E\n",
               "E -> Add | E_product\nE_product -> Mul | E_atom\nE_atom -> n\nAdd -> E + E_product\nMul -> E_product * "
               "E_atom\n");
}

TEST_CASE("a rewrite that would change Lark's default lexer keeps the old one") {
  check_action("Inline", "start: ‸a \"x\" \"p\" | b \"x\" \"q\"\na: \"1\"\nb: \"1\"\n",
               "// @lexer dynamic\nstart: \"1\" \"x\" \"p\" | b \"x\" \"q\"\nb: \"1\"\n");
}

TEST_CASE("right recursion becomes left recursion or a repetition") {
  check_action("left recursion", "‸L -> a , L | a\n", "L -> L , a | a\n");
  check_action("left recursion", "=== t.y\n%%\n‸l\n  : %empty /* none */\n  | 'a' l\n  ;\n",
               "=== t.y\n%%\nl\n  : %empty /* none */\n  | l 'a'\n  ;\n");
  check_action("repetition", "‸start: \"a\" \",\" start | \"a\"\n", "start: \"a\" (\",\" \"a\")*\n");
  check_action("repetition", "‸start: \"a\" start?\n", "start: \"a\"+\n");
  check_action("repetition", "‸start: \"a\" start | \"b\" start | \"c\"\n", "start: (\"a\" | \"b\")* \"c\"\n");
  check_action("repetition", "‸l = 'a' l | ;\nm = { l 'b' } ;\n", "l = { 'a' } ;\nm = { l 'b' } ;\n");
  CHECK(refusal_of("left recursion", "‸L -> a L | b\n") == "not offered");
  CHECK(refusal_of("repetition", "‸L -> a L | a\n") == "not offered");
  CHECK(refusal_of("recursion", "=== t.y\n%%\n‸l: 'a' l { cons($1, $2); } | 'a' ;\n") == "not offered");
}

TEST_CASE("left recursion is removed") {
  check_action("Remove the left", "‸E -> E + T | E - T | T\nT -> n\n",
               "E -> T E_tail\nE_tail -> + T E_tail | - T E_tail | ε\nT -> n\n");
  check_action("Remove the left", "=== t.lark\n‸start: start \",\" N // more\n     | N\nN: /[0-9]/\n",
               "=== t.lark\nstart: N (\",\" N)* // more\nN: /[0-9]/\n");
  check_action("Remove the left", "=== t.lark\n‸start: start N | N\nN: /[0-9]/\n",
               "=== t.lark\nstart: N+\nN: /[0-9]/\n");
  check_action("Remove the left", "‸l = l, 'a', 'b' | 'c' | 'd';\nm = { l };\n",
               "l = ('c' | 'd'), { 'a', 'b' };\nm = { l };\n");
  check_action("Remove the left", "=== t.y\n%%\n‸l: %empty | l 'a';\n",
               "=== t.y\n%%\nl: l_tail;\n\nl_tail: 'a' l_tail | %empty;\n");
  CHECK(refusal_of("Remove the left", "=== t.y\n%%\n‸l: 'a' | l 'a' { $$ = $1; };\n") == "not offered");
  CHECK(refusal_of("Remove the left", "=== t.g4\ngrammar t;\n‸e: e '*' e | e '+' e | 'n';\n") ==
        "`n*n*n` would go from 1 parse to 2 parses.");
}

TEST_CASE("indirect and hidden left recursion is removed") {
  check_action("Remove the left", "‸S -> A a | b\nA -> S c | d\n",
               "S -> d a S_tail | b S_tail\nS_tail -> c a S_tail | ε\n");
  check_action("Remove the left", "‸S -> A a | b\nA -> A c | S d | e\n",
               "S -> e A_tail a S_tail | b S_tail\nS_tail -> d A_tail a S_tail | ε\nA_tail -> c A_tail | ε\n");
  check_action("Remove the left", "‸S -> N S a | b\nN -> c | ε\n",
               "S -> c S a S_tail | b S_tail\nS_tail -> a S_tail | ε\nN -> c | ε\n");
  check_action("Remove the left", "=== t.lark\n‸start: (start \",\")? N\nN: /[0-9]/\n",
               "=== t.lark\nstart: N (\",\" N)*\nN: /[0-9]/\n");
}

TEST_CASE("indirect left recursion is folded into direct") {
  check_action("direct",
               "=== t.g4\ngrammar t;\ns: e EOF;\ne: mul | add | N;\n// a product\n‸mul: l=e '*' r=e;\nadd: e '+' "
               "e;\nN: [0-9];\n",
               "=== t.g4\ngrammar t;\ns: e EOF;\n// a product\ne: l=e '*' r=e | e '+' e | N;\nN: [0-9];\n");
  check_action(
      "direct", "=== t.g4\ngrammar t;\ns: e call? EOF;\n‸e: call # Call | N # Number;\ncall: e '(' ')';\nN: [0-9];\n",
      "=== t.g4\ngrammar t;\ns: e call? EOF;\ne: e '(' ')' # Call | N # Number;\ncall: e '(' ')';\nN: [0-9];\n");
  check_action("direct", "=== t.g4\ngrammar t;\n‸e: (e '.')? N;\nN: [0-9];\n",
               "=== t.g4\ngrammar t;\ne: e '.' N | N;\nN: [0-9];\n");
  check_action("direct", "=== t.g4\ngrammar t;\n‸e: (add | sub)? N;\nadd: e '+';\nsub: e '-';\nN: [0-9];\n",
               "=== t.g4\ngrammar t;\ne: e '+' N | e '-' N | N;\nN: [0-9];\n");
  CHECK(refusal_of("direct", "‸E -> E + n | n\n") == "not offered");
}

TEST_CASE("alternatives are factored on the left") {
  check_action("Factor", "‸S -> a b c | d | a b | a e\n",
               "S -> a S_rest | d\nS_rest -> b S_rest2 | e\nS_rest2 -> c | ε\n");
  check_action("Factor", "=== t.lark\n‸start: A B | A B C | A D\n%declare A B C D\n",
               "=== t.lark\nstart: A (B C? | D)\n%declare A B C D\n");
  CHECK(refusal_of("Factor", "‸S -> a | b\n") == "not offered");
  CHECK(refusal_of("Factor", "=== t.g4\ngrammar t;\n‸e: e '*' e | e '+' e | 'n';\n") == "not offered");
  CHECK(refusal_of("Factor", "=== t.g4\ngrammar t;\n‸s: 'a' 'b' # One | 'a' 'c' # Two;\n") == "not offered");
}

TEST_CASE("a removed rule takes its doc comment along, and hands on its other comments") {
  check_action("Inline", "=== t.g4\ngrammar t;\ns: ‸p 'c';\n\n/** A pair. */\np: 'a' 'b';\n\nt: 'd';\n",
               "=== t.g4\ngrammar t;\ns: 'a' 'b' 'c';\n\nt: 'd';\n");
  check_action("Inline", "S -> x\n   | ‸P c\n# a pair\nP -> a b\nT -> d\n",
               "S -> x\n   # a pair\n   | a b c\nT -> d\n");
}

TEST_CASE("a fix updates the counts that samples expect") {
  check_action("left-associative", "# @sample(parses=2) n + n + n\n‸E -> E + E | n\n",
               "# @sample n + n + n\nE -> E + E_atom | E_atom\nE_atom -> n\n");
  check_action("duplicate",
               "# @sample(from=S, parses=4) a b\nS -> A T\n‸A -> a | a\n# @ambiguous\nT -> b | U\nU -> b\n",
               "# @sample(from=S, parses=2) a b\nS -> A T\nA -> a\n# @ambiguous\nT -> b | U\nU -> b\n");
  check_action("duplicate", "# @sample(from=S, parses=2) a\n‸S -> a | a\n", "# @sample(from=S) a\nS -> a\n");
}

TEST_CASE("a @tree follows a rewrite that keeps its groups, and stops any other") {
  const std::string sums = "# @sample(parses=2) n + n + n\n# @tree [E [E [E n] + [E n]] + [E n]]\n‸E -> E + E | n\n";
  check_action("left-associative", sums,
               "# @sample n + n + n\n# @tree [E [E [E [E_atom n]] + [E_atom n]] + [E_atom n]]\nE -> E + E_atom | "
               "E_atom\nE_atom -> n\n");
  CHECK(refusal_of("right-associative", sums).starts_with("The sample `n + n + n` would no longer pass."));
}

TEST_CASE("a diagnostic's fix is offered only if it mends the diagnostic") {
  const MarkedFiles files("=== t.lark\nstart: «itme»\nitem: \"a\"\n");
  const auto refusal_with = [&](const std::string& text) {
    std::vector<Diagnostic> diagnostics = files.language().diagnostics();
    std::ranges::find(diagnostics, "undefined-symbol", &Diagnostic::code)->fixes = {
        {"Mend", {TextEdit::replace(files.selection(), text)}}};
    const EditContext context(files.names(), {.diagnostics = diagnostics});
    const Offer offer = offers_at(context, files.selection()).front();
    CHECK(offer.title == "Mend");
    return carry_out(context, offer, {}).refusal;
  };
  CHECK(refusal_with("item") == "");
  CHECK(refusal_with("other") == "It would not mend the problem.");
  CHECK(refusal_with("item (") == "The result could not be read as it was meant.");
}

TEST_CASE("an edit does not change a grammar that imports the file") {
  const std::string importer = "=== Top.g4\ngrammar Top;\nimport Base;\ntop: s;\np: 'z';\nsPart: 'y';\n";
  CHECK(refusal_of("here", "=== Base.g4\ngrammar Base;\ns: ‸p p;\np: 'a';\n" + importer) ==
        "`p` is defined in Top.g4 too.");
  CHECK(refusal_of("Extract", "=== Base.g4\ngrammar Base;\ns: «'a' 'b'» 'c';\n" + importer) ==
        "`sPart` is a name in Top.g4 too.");
}
