#include <doctest/doctest.h>

#include "engine/text/limits.h"
#include "tests/notation/outline.h"

using namespace earley;
using namespace earley::testing;

TEST_CASE("bnf: every defining mark, and a repeated left side") {
  CHECK(outline("S -> A\nA → B\nB ::= C\nC := D\nD : E\nE = e\nS -> s") == "S: A | s; A: B; B: C; C: D; D: E; E: e");
  CHECK(outline("expr\n  ::= 'a'\n    | term\nterm\n  ::= 'b'") == R"(expr: "a" | term; term: "b")");
}

TEST_CASE("bnf: numbered rules, and an arrow in place of a bar") {
  CHECK(outline("1. S -> a T\n(2) T -> b\n3) T -> 1") == "S: a T; T: b | 1");
  CHECK(outline("E -> E + T\n  -> T\n  ->\nT -> n") == "E: E + T | T | ; T: n");
}

TEST_CASE("bnf: the ways to write nothing") {
  CHECK(outline("S -> ε | eps | epsilon | | a") == "S:  |  |  |  | a");
  CHECK(outline(R"(S -> "" | 'a' ε | %empty)") == R"(S:  | "a" | )");
  CHECK(outline("S -> eps\neps -> x") == "S: eps; eps: x");
}

TEST_CASE("bnf: in textbook style only the bar is an operator") {
  CHECK(outline("F -> ( F ) | F * F | [ F ] | F / F | n") == "F: ( F ) | F * F | [ F ] | F / F | n");
  CHECK(outline("E -> T E'\nE' -> + T E' | - T E'\nT -> id") == "E: T E'; E': + T E' | - T E'; T: id");
  CHECK(outline("S -> S ; S | id := E\nE -> E . id | id") == "S: S ; S | id := E; E: E . id | id");
  CHECK(problems("F -> ( F ) | n") == "");
}

TEST_CASE("bnf: textbook words are cut at punctuation and around rules") {
  CHECK(outline("E -> E+E | (E) | E-E | E<=E | Mr. | well-known | 3.14") ==
        "E: E + E | ( E ) | E - E | E <= E | Mr. | well-known | 3.14");
  CHECK(outline("S -> aSb | SS | ab | ε") == "S: a S b | S S | a b | ");
  CHECK(problems("S -> aSb | SS | ε") == "1:6 unclear-notation");
  CHECK(outline("S -> A'B' | A'+B'\nA' -> a\nB' -> b") == "S: A' B' | A' + B'; A': a; B': b");
  CHECK(outline("S -> S'OR'S | 'x'") == R"(S: S "OR" S | "x")");
  CHECK(outline("S -> a S | bSa") == "S: a S | bSa");
  CHECK(problems("S -> a S | bSa") == "1:12 unclear-notation");
  CHECK(problems("S -> NP VP\nNP -> Sam\nVP -> runs") == "");
  CHECK(outline("list -> item*\nitem -> x") == "list: item *; item: x");
  CHECK(problems("list -> item*\nitem -> x") == "1:9 unclear-notation");
  CHECK(problems("E -> E || E | n") == "1:8 unclear-notation");
}

TEST_CASE("bnf: a closing mark is a terminal unless every textbook rule has one") {
  CHECK(outline("S -> a ; b T ;\nT -> c;\n") == "S: a ; b T; T: c");
  CHECK(outline("S -> a T ; T -> c ;") == "S: a T; T: c");
  CHECK(outline("S -> a T\n   | b\n   ;\nT -> c\n   ;\n") == "S: a T | b; T: c");
  CHECK(outline("S -> a T ;\nT -> c\n") == "S: a T ;; T: c");
  CHECK(outline("S = 'a' T.\nT = 'c'\n") == R"(S: "a" T; T: "c")");
}

TEST_CASE("bnf: EBNF operators") {
  CHECK(outline("s ::= 'a'? t* ('b' | t)+ ['c' t] {'d'}\nt ::= /[0-9]+/i") ==
        R"(s: "a"{0,1} t{0,} ("b" | t){1,} ("c" t){0,1} "d"{0,}; t: /[0-9]+/i)");
  CHECK(outline("<s> ::= {<t>}* {<t>}? 'x'{2,3}\n<t> ::= 'a'..'z'") == R"(s: t{0,} t{0,1} "x"{2,3}; t: [a-z])");
  CHECK(outline("s -> t'+'t | t' \nt -> '\\n'\nt' -> '\\' | “q”") ==
        "s: t \"+\" t | t'; t: \"\n\"; t': \"\\\" | \"q\"");
}

TEST_CASE("bnf: classes with escapes, and names in prose") {
  CHECK(outline(R"(s = [\x00-\x1f] [ \t] <any but "x"> "y")") == R"(s: [\x00-\x1f] [ \t] any but "x" "y")");
}

TEST_CASE("bnf: ISO EBNF") {
  CHECK(outline("(* c *) whole number = first digit, {digit}-, 2 * '0';\nfirst digit = '1'; digit = ? any digit ?;") ==
        R"(whole number: first digit digit{1,} "0"{2,2}; first digit: "1"; digit: ? any digit ?)");
}

TEST_CASE("bnf: with angle brackets and no quotes, punctuation that is no operator is a terminal") {
  CHECK(outline("<e> ::= <e> + <t> | ( <e> ) | <t>+ | <t> := <e> ; <e>\n<t> ::= 0 | t [ <e> ] ; a note") ==
        R"x(e: e "+" t | "(" e ")" | t{1,} | t ":=" e ";" e; t: "0" | "t" e{0,1})x");
  CHECK(problems("<e> ::= <e> + n | n") == "1:13 unclear-notation, 1:15 undefined-symbol");
}

TEST_CASE("bnf: brackets around one symbol are explained, unless the file shows that it means them") {
  CHECK(problems("F -> ( F ) 'x' | 'n'") == "1:6 unclear-notation");
  CHECK(problems("F -> 'a' [F]") == "1:10 unclear-notation");
  CHECK(problems("F -> 'a' [F] | '[' F ']'") == "");
  CHECK(problems("F -> 'a' [F] | 'b' [F F]") == "");
  CHECK(problems("F -> 'a' (F)*") == "");
  CHECK(problems("E -> E + E | 'n'") == "1:8 unclear-notation");
}

TEST_CASE("bnf: NLTK") {
  CHECK(outline("%start VP\nS/NP -> NP^<S> VP [0.4] | 'a' [.6]\nVP -> \"'s\" \\\n'b' [1.0] # c", "a.pcfg") ==
        R"(S/NP: NP^<S> VP @0.4 | "a" @0.6; VP: "'s" "b" @1)");
  CHECK(load("% start B\nA -> 'a'\nB -> A", "a.cfg")->syntax().start->name == "B");
}

TEST_CASE("bnf: W3C") {
  const auto language = load(
      "[1] doc ::= NAME '\\' [ WFC: Unique ]\n@terminals\n[2a] NAME ::= (CHAR - #x41)+\n"
      "[3] CHAR ::= [^#x20\\] /* no blank */\n@pass #x20+");
  CHECK(outline(language->syntax()) == R"(doc: NAME "\"; NAME= (CHAR - "A"){1,}; CHAR~ [^\x{20}\x{5c}])");
  CHECK(language->syntax().ignored.size() == 1);
  CHECK(language->syntax().comments.size() == 2);
  CHECK(problems(*language) == "");
  CHECK(outline("n ::= [sign] [0-9] [eE]\nsign ::= '-'") ==
        R"(n: sign{0,1} [\x{30}-\x{39}] [\x{65}\x{45}]; sign: "-")");
}

TEST_CASE("bnf: locations") {
  const auto language = load("; one\n[1] <a> ::= 'x' <b>*  // two\n      | ;\n(* three *) <b> ::= 'y' ; four\n");
  const Syntax& syntax = language->syntax();
  const auto written = [&](Span span) { return syntax.text_at({kMainFile, span}); };
  const Rule& rule = syntax.rules[0];
  CHECK(syntax.text_at(rule.where()) == "<a>");
  CHECK(written(rule.definitions[0].whole) == "[1] <a> ::= 'x' <b>*  // two\n      | ;");
  CHECK(written(rule.definitions[0].body) == " 'x' <b>*  // two\n      |");
  CHECK(syntax.text_at(rule.alternatives[0].where) == "'x' <b>*");
  CHECK(syntax.text_at(rule.alternatives[0].items[1].children[0].where) == "<b>");
  std::string comments;
  for (const Comment& comment : syntax.comments) comments += written(comment.content);
  CHECK(comments == " one two three  four");
}

TEST_CASE("bnf: an error costs only its own rule") {
  const std::string text = "S -> A B C\nA -> ( 'a'\nB -> 'b\n; @sample c\nC -> 'c'\n";
  CHECK(outline(text) == R"(S: A B C; A! "a"; B! ; C: "c")");
  CHECK(problems(text) == "2:6 syntax, 3:6 syntax");
  CHECK(load(text)->syntax().comments.size() == 1);
  CHECK(outline("S -> a T\nU\nT -> b") == "S: a T; T: b");
  CHECK(problems("S -> a T\nU\nT -> b") == "2:1 syntax");
}

TEST_CASE("bnf: a file as people save it") {
  const std::string clean = outline("S -> a S\n  | T\nT -> b\n");
  CHECK(outline("\xEF\xBB\xBFS -> a S\r\n\t| T\r\nT -> b") == clean);
  CHECK(outline("S\u00A0->\u00A0a\u00A0S\r  | T # caf\xE9\rT -> b") == clean);
  CHECK(outline("Größe→größer Größe|ß") == "Größe: größer Größe | ß");
  CHECK(problems("S -> T caf\xE9\nT -> a") == "1:11 syntax");
  CHECK(problems("S -> T 'caf\xE9'\nT -> 'a'") == "1:12 syntax");
}

TEST_CASE("bnf: pasted text reads as it was meant") {
  for (const std::string mark : {"–>", "—>", "⇒", "➝", "∷=", "==>", "::==", "- >", "\uF0E0"}) {
    CAPTURE(mark);
    CHECK(outline("S" + mark + "a S | T\nT " + mark + " 𝜀") == "S: a S | T; T: ");
  }
  CHECK(outline("S\u2009→\u3000a\u200B S\n\u2003\u2003b | c") == "S: a S b | c");
  CHECK(outline("S -> ’a’ ”b” „c“ “d\" ‘it's’ “\"” `e` [‘f’]") == R"(S: "a" "b" "c" "d" "it's" """ "e" "f"{0,1})");
  CHECK(outline("S -> T’ John ’s\nT’ -> `` x") == "S: T’ John ’s; T’: `` x");
  CHECK(outline("S₀ → S′\nS′ → aS′b | ε") == "S₀: S′; S′: a S′ b | ");
  CHECK(outline("<s>::=<op>\n<op>::==") == R"(s: op; op: "=")");
  CHECK(problems("S -> 'a' | “b") == "1:12 syntax");
  CHECK(problems("S -> a ∣ b") == "1:8 unclear-notation");
}

TEST_CASE("bnf: other books' words for nothing count only as a whole alternative") {
  CHECK(outline("S -> aSb | λ") == "S: a S b | ");
  CHECK(outline("S -> a S | \\epsilon | EPSILON") == "S: a S |  | ");
  CHECK(problems("S -> a S | λ") == "1:12 unclear-notation");
  CHECK(outline("E -> λ x . E | x") == "E: λ x . E | x");
  CHECK(outline("S -> 'λ' | Λ\nΛ -> 'a'") == R"(S: "λ" | Λ; Λ: "a")");
}

TEST_CASE("bnf: dots between alternatives, and a hyphen between characters, are ranges") {
  CHECK(outline("D -> 0 | 1 | ... | 9 | a | … | z") == "D: 0 | 1 | [2-8] | 9 | a | [b-y] | z");
  CHECK(outline("<d> ::= 0 | ... | 9") == R"(d: "0" | [1-8] | "9")");
  CHECK(outline("d = 'A' | ... | 'Z' | '0'-'9' ;") == R"(d: "A" | [B-Y] | "Z" | [0-9])");
  CHECK(outline("d = '0' | '...' | '9' ;") == R"(d: "0" | "..." | "9")");
  CHECK(problems("D -> 0 | 2 | ... | 8") == "1:14 unclear-notation");
  CHECK(problems("d -> 'if' | ... | 'do'") == "1:13 undefined-symbol");
}

TEST_CASE("bnf: dots after a bracket repeat, as in the SQL standard") {
  CHECK(outline("<n> ::= <d>... [ { , <d> }... ] | [ <d> ] ...\n<d> ::= 0 | <d> ... <d>") ==
        R"(n: d{1,} ("," d){1,}{0,1} | d{0,}; d: "0" | d "..." d)");
  CHECK(outline("<n> ::= { 'a' | 'b' }…\n<m> ::= <n>...") == R"(n: ("a" | "b"){1,}; m: n{1,})");
  CHECK(problems("<n> ::= 'a' | --") == "1:15 unclear-notation");
}

TEST_CASE("bnf: comments after two dashes or a percent sign") {
  CHECK(outline("% it's 'one'\nS -> 'a' S -- more\n-- less\n | 'b'") == R"(S: "a" S | "b")");
  CHECK(outline("-- one\nS --> a T ; -- 'two'\nT --> b ; -- three") == "S: a T; T: b");
  CHECK(outline("E -> -- E | E -- | E % E | n") == "E: -- E | E -- | E % E | n");
  CHECK(problems("S -> a -- just one letter") == "1:8 unclear-notation");
  CHECK(problems("-- one\nE -> n | -- E") == "2:10 unclear-notation");
}

TEST_CASE("bnf: what may have been meant otherwise is explained") {
  CHECK(problems("A -> 0 A 1 | #") == "1:14 unclear-notation");
  CHECK(problems("E -> n | n // E | m") == "1:12 unclear-notation");
  CHECK(problems("#\nA -> a A | # nothing") == "");
  CHECK(problems("S -> a, T -> b") == "1:11 unclear-notation");
  CHECK(problems("S -> a c / b") == "1:10 unclear-notation");
  CHECK(problems("E -> n / n\nE -> n * n") == "");
  CHECK(problems("S -> a S (0.4) | b (0.6)") == "1:10 unclear-notation");
  CHECK(problems("E -> T '+' T | T - T\nT -> 'n'") == "1:16 unclear-notation");
  CHECK(problems("T -> T -> T | int") == "");
  CHECK(problems("G = (N, T, P, S)\nS -> a") == "1:1 unclear-notation");
  CHECK(problems("sum:\n  term\n  term + term\nterm:\n  x") == "1:1 unclear-notation");
}

TEST_CASE("bnf: a very long line is read") {
  std::string glued = "E -> n | ";
  std::string quoted = "S -> ";
  for (int count = 0; count < 20'000; ++count) {
    glued += "E-";
    quoted += "“a” ";
  }
  CHECK(load(glued + "n")->syntax().rules[0].alternatives[1].items.size() == 40'001);
  CHECK(load(quoted)->syntax().rules[0].alternatives[0].items.size() == 20'000);
}

TEST_CASE("bnf: nesting has a limit") {
  const auto nested = [](size_t depth) { return std::string(depth, '(') + "'a'" + std::string(depth, ')'); };
  CHECK(problems("S -> " + nested(kMaxNesting)) == "");
  CHECK(problems("S -> T " + nested(100'000) + "\nT -> 'b'") == "1:209 limit");
  CHECK(problems("S -> 'a'" + std::string(100'000, '?')) == "1:210 limit");
}
