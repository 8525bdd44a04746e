#include "engine/edit/format.h"

#include "tests/edit/check_edit.h"

using namespace earley;
using namespace earley::editing;
using namespace earley::testing;

namespace {

void check_format(std::string_view before, std::string_view expected) {
  const auto make = [](const MarkedFiles& files) { return format(files.language().syntax()); };
  check_edit(before, expected, make);
  check_edit(expected, expected, make);
}

}  // namespace

TEST_CASE("Lark: bars stand under the colon") {
  check_format(R"~(


?expr:expr"+"term   ->add
 |   term // plain
   // why
 |( "a"|"b" ) *  ("c")



term   :NUMBER|"(" expr ")"	
%import common.NUMBER)~",
               R"~(
?expr: expr "+" term ->add
     | term // plain
     // why
     | ("a" | "b")* ("c")


term: NUMBER | "(" expr ")"
%import common.NUMBER
)~");
}

TEST_CASE("ANTLR: the layout of most rules is the layout of all") {
  check_format(R"(
=== t.g4
grammar t;
a
  : b # One
  | x=c   # Two
  ;
b
  : 'b' (
 'c' | 'd'
 )+ | c
  ;
c: 'c'
 | 'd' {  keep( this ) ; };
A:'a'->skip; B : 'b';
)",
               R"(
=== t.g4
grammar t;
a
  : b   # One
  | x=c # Two
  ;
b
  : 'b' (
      'c' | 'd'
  )+ | c
  ;
c
  : 'c'
  | 'd' {  keep( this ) ; }
  ;
A: 'a'->skip;
B: 'b';
)");
}

TEST_CASE("yacc: code keeps every byte, and a bar moves to the start of its line") {
  check_format(
      "=== t.y\n%{\nint x;   \n\n\n\n%}\n%%\nlist:\n%empty {} | /* none */\nlist   item {\n   add($2);  \n}\n;\nitem: "
      "'a'  ;\n%%\nint y;  ",
      "=== t.y\n%{\nint x;   \n\n\n\n%}\n%%\nlist:\n      %empty {} /* none */\n    | list item {\n   add($2);  \n}\n  "
      "  ;\nitem: 'a';\n%%\nint y;  ");
}

TEST_CASE("a table stays a table, and takes in a new row") {
  check_format(R"(
=== t.pcfg
  # nouns
  S    -> NP VP    [1.0]
  NP   -> 'I' [1.0]
  Verb -> 'ran'    [1.0]
  VP -> Verb [1.0]
)",
               R"(
=== t.pcfg
# nouns
S    -> NP VP [1.0]
NP   -> 'I'   [1.0]
Verb -> 'ran' [1.0]
VP   -> Verb  [1.0]
)");
  check_format("S  ->  A   b|ε\nLong -> a\n|b\n", "S -> A b | ε\nLong -> a\n      | b\n");
}

TEST_CASE("a table keeps its column, or widens it for a longer name") {
  check_format("a      : b\n\nb      : c\n\nc: \"c\" | long_name\n\nd      : \"d\"\nlong_name: d\n",
               "a      : b\n\nb      : c\n\nc      : \"c\" | long_name\n\nd        : \"d\"\nlong_name: d\n");
  check_format("start: A B\n\nA:   \"a\"\nB:   \"b\"\nCC: \"c\"\n\nother: CC\nmore: A\n",
               "start: A B\n\nA:   \"a\"\nB:   \"b\"\nCC:  \"c\"\n\nother: CC\nmore: A\n");
}

TEST_CASE("a long rule gets a line for each alternative") {
  const std::string one = "\"" + std::string(70, 'a') + "\"";
  const std::string other = "\"" + std::string(70, 'b') + "\"";
  check_format("start: " + one + " | " + other + "\n", "start: " + one + "\n     | " + other + "\n");
}

TEST_CASE("a huge rule is formatted too") {
  std::string groups;
  std::string comments;
  for (int count = 0; count < 20'000; ++count) {
    groups += " (\"a\")";
    comments += "     // note\n";
  }
  const MarkedFiles files("=== t.lark\nstart:" + groups + "\n" + comments + "     |\"b\"\n");
  CHECK(format(files.language().syntax()).edits.size() == 1);
}

TEST_CASE("tags stay with their rules") {
  check_format("// @sample a\n\n\n\n\n// @sample\n//   b\n//     c  \nstart:\"a\"   // @reject b\nother:\"b\"\n",
               "// @sample a\n\n\n// @sample\n//   b\n//     c  \nstart: \"a\" // @reject b\nother: \"b\"\n");
}

TEST_CASE("a rule with a syntax error stays as it is") {
  check_format("=== t.lark\nstart:a   b\na:  (  \"x\"\nb:\"y\"|\"z\"\n",
               "=== t.lark\nstart: a b\na:  (  \"x\"\nb: \"y\" | \"z\"\n");
}

TEST_CASE("a range formats the rules that it touches") {
  check_edit("A -> B   c\nB ->  «d»   |e\nC   -> f\n", "A -> B   c\nB -> d | e\nC   -> f\n",
             [](const MarkedFiles& files) { return format(files.language().syntax(), {}, files.selection()); });
}
