#include <doctest/doctest.h>

#include "engine/edit/rename.h"
#include "tests/edit/marked_files.h"

using namespace earley;
using namespace earley::editing;
using namespace earley::testing;

namespace {

void check_references(std::string_view marked) {
  const MarkedFiles files(marked);
  std::multimap<std::string, Span> found;
  for (const Reference& reference :
       references(files.names(), files.names().name_of(files.occurrence()), files.neighbours())) {
    found.emplace(reference.file().path(), reference.occurrence->where.span);
  }
  CHECK(files.with_places(found) == files.with_marked_places());
}

void check_definition(std::string_view marked) {
  const MarkedFiles files(marked);
  std::multimap<std::string, Span> found;
  for (const Location& target : definition_targets(files.names(), files.names().name_of(files.occurrence()))) {
    found.emplace(files.names().syntax().files[target.file]->path(), target.span);
  }
  CHECK(files.with_places(found) == files.with_marked_places());
}

/// The marked places are those that change.
void check_rename(std::string_view new_name, std::string_view marked) {
  const MarkedFiles files(marked);
  const Renaming renaming = rename(files.names(), files.occurrence(), new_name, files.neighbours());
  CHECK(renaming.refusal == "");
  std::multimap<std::string, Span> found;
  for (const Reference& place : renaming.places) found.emplace(place.file().path(), place.occurrence->where.span);
  CHECK(files.with_places(found) == files.with_marked_places());
}

std::string rename_refusal(std::string_view new_name, std::string_view marked) {
  const MarkedFiles files(marked);
  const Renaming renaming = rename(files.names(), files.occurrence(), new_name, files.neighbours());
  CHECK(renaming.places.empty());
  return renaming.refusal;
}

std::string call_list(const std::vector<Call>& calls) {
  std::string text;
  for (const Call& call : calls)
    text += call.index->syntax().rules[call.rule].name + "×" + std::to_string(call.uses.size()) + " ";
  return text;
}

}  // namespace

TEST_CASE("references are found in rules, declarations and tags") {
  check_references(R"(
// @start «item»
// @sample(from=«item») a
// @tree [«item» a]
start: «it‸em» ("," «item»)* "item"
«item»: "a" // item
)");
  check_references(R"(
=== test.y
%token «PLUS» "+"
%left «PLUS»
%%
e: e «"+"» e | «‸PLUS» e %prec «PLUS» | 'n' ;
)");
  check_references("<«a b»> ::= ‸<«a b»> 'x' | 'y'\n<«a b»> ::= 'z'\n");
  check_references("S -> «‸n» S | «n»\n");
}

TEST_CASE("a template's parameter hides a rule, in that template only") {
  check_references(R"(
start: pair{item} list{item}
pair{«x»}: «‸x» "," «x»
list{x}: x+
item: "a"
)");
  check_references("start: «pa‸ir»{item}\n«pair»{x}: x x\nitem: \"a\"\n");
}

TEST_CASE("names are found around a syntax error") {
  check_references("=== test.lark\nstart: «item» ( oops\nother: «‸item»\n«item»: \"a\"\n");
  check_references("=== test.g4\ngrammar test;\na: «B» ( ;\nc: «‸B»;\n«B»: 'b';\n");
}

TEST_CASE("definitions and references cross imports in both directions") {
  check_definition(
      "=== P.g4\nparser grammar P;\noptions { tokenVocab=L; }\na: ‸X;\n=== L.g4\nlexer grammar L;\n«X»: 'x';\n");
  check_references(
      "=== L.g4\nlexer grammar L;\n«‸X»: 'x';\n=== P.g4\nparser grammar P;\noptions { tokenVocab=L; }\na: «X» «'x'»;\n"
      "=== Q.g4\ngrammar Q;\na: X;\nX: 'x';\n");
  check_definition("=== a.lark\nstart: ‸mine\n%import .b.theirs -> mine\n=== b.lark\n«theirs»: \"x\"\n");
  check_definition("=== a.lark\nstart: ‸INT\n%import common.«INT»\n");
}

TEST_CASE("rename reaches tags, actions, token samples and importers") {
  check_rename("term", "// @sample(from=«item») a\n// @tree [«item» a]\nstart: «‸item»+\n«item»: \"a\"\n");
  check_rename("<new name>", "<s> ::= <«‸old»> 'x'\n<«old»> ::= 'y'\n");
  check_rename("NUMBER", R"(
=== test.y
%token <int> «NUM»
%%
/* @sample «NUM» '+' «NUM» */
sum: «‸NUM» { $$ = $«NUM»; /* NUM */ } | sum '+' «NUM» { $$ = $1 + NUM; } ;
)");
  check_rename("term", "=== t.y\n%%\ns: «‸e»[v] t[e] { $$ = $e + $v; };\n«e»: 'n';\nt: 'm';\n");
  check_rename("term", "=== t.y\n%%\ns: «‸e» { $$ = $<i>«e»; puts(\"$e\"); /* @e */ };\n«e»: 'n';\n");
  check_rename("value", "=== test.g4\ngrammar test;\na: x=«b» «‸b» {print($«b».text)};\n«b»: 'b';\n");
  check_rename("body", "=== t.g4\ngrammar t;\n«‸block» locals [int n]: s;\ns: 'x' {$«block»::n++;};\n");
  check_rename("row",
               "=== b.lark\n«‸line»: \"x\"\n=== a.lark\nstart: «line»\n%import .b.«line»\n"
               "=== c.lark\nstart: mine\n%import .b.«line» -> mine\n=== d.lark\nstart: line\nline: \"y\"\n");
  check_rename("own", "=== a.lark\nstart: «‸mine»\n%import .b.line -> «mine»\n=== b.lark\nline: \"x\"\n");
  check_rename("other", "=== test.lark\nstart: «item» ( oops\nmore: «‸item»\n«item»: \"a\"\n");
}

TEST_CASE("rename refuses what would change the grammar") {
  const std::string lark = "=== a.lark\nstart: ‸item WORD\nitem: \"a\" other\nother: \"b\"\nWORD: \"w\"\n";
  CHECK(rename_refusal("other", lark) == "`other` is already a name in a.lark.");
  CHECK(rename_refusal("ITEM", lark) == "`ITEM` would make the rule a token. Start it with a small letter.");
  CHECK(rename_refusal("a b", lark) == "`a b` is not a valid name.");
  CHECK(rename_refusal("", lark) == "`` is not a valid name.");
  CHECK(rename_refusal("my-item", lark) == "With `my-item` as the name, a.lark would no longer be the same grammar.");
  CHECK(rename_refusal("word", "start: ‸WORD\nWORD: \"w\"\n") ==
        "`word` would make the token a rule. Start it with a capital.");
  CHECK(rename_refusal("top", "=== a.lark\n‸start: \"a\"\n") ==
        "That would change the start symbol of a.lark, which is known by its name.");
  CHECK(rename_refusal("NUMBER", "start: ‸INT\n%import common.INT\n") ==
        "`INT` is built in. Give it another name where it is imported.");
  CHECK(rename_refusal("m", "S -> ‸n S | n\n") ==
        "`n` is a terminal's own text, so renaming it would change the sentences.");
  CHECK(rename_refusal("n", "S -> ‸A n\nA -> a\n") == "`n` is already a name in test.g.");
  CHECK(rename_refusal("EOF", "=== t.g4\ngrammar t;\na: ‸X;\nX: 'x';\n") != "");
  CHECK(rename_refusal("taken",
                       "=== b.lark\n‸line: \"x\"\n=== a.lark\nstart: line taken\ntaken: \"t\"\n%import .b.line\n") ==
        "`taken` is already a name in a.lark.");
}

TEST_CASE("calls are grouped by the rule at the other end") {
  const MarkedFiles files(
      "=== b.lark\n‸pair: item \",\" item WORD\nitem: pair | WORD\nWORD: \"w\"\n"
      "=== a.lark\nstart: pair pair\n%import .b.pair\n");
  CHECK(call_list(callees(files.names(), files.occurrence().name)) == "item×2 WORD×1 ");
  CHECK(call_list(callers(files.names(), files.occurrence().name, files.neighbours())) == "start×2 item×1 ");
}
