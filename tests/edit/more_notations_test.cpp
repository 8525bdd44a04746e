// Editing in nearley, ABNF and Jison, as far as it differs from the other notations.
#include <algorithm>

#include "engine/edit/completion.h"
#include "engine/edit/format.h"
#include "engine/edit/rename.h"
#include "tests/edit/check_action.h"
#include "tests/edit/check_edit.h"

using namespace earley;
using namespace earley::editing;
using namespace earley::testing;

namespace {

void check_renamed(std::string_view name, std::string_view before, std::string_view expected) {
  check_edit(before, expected, [&](const MarkedFiles& files) {
    const Renaming renaming = rename(files.names(), files.occurrence(), name, files.neighbours());
    Change change{.refusal = renaming.refusal};
    for (const Reference& place : renaming.places) change.edits.push_back({place.occurrence->where, renaming.text});
    return change;
  });
}

void check_formatted(std::string_view before, std::string_view expected) {
  for (const std::string_view text : {before, expected})
    check_edit(text, expected, [](const MarkedFiles& files) { return format(files.language().syntax()); });
}

}  // namespace

TEST_CASE("nearley: a rename keeps sigils, and reaches into the lexer") {
  check_renamed("id", "=== t.ne\n@{% const l = moo.compile({word: /a+/}) %}\n@lexer l\nword -> %‸word \"a\"\n",
                "=== t.ne\n@{% const l = moo.compile({id: /a+/}) %}\n@lexer l\nword -> %id \"a\"\n");
  check_renamed("y", "=== t.ne\nm[x] -> $‸x x\nx -> m[\"a\"]:?\n", "=== t.ne\nm[y] -> $y x\nx -> m[\"a\"]:?\n");
  check_renamed("n", "=== t.ne\nm[x] -> $x\nm -> ‸m[\"a\"]\n", "=== t.ne\nn[x] -> $x\nm -> n[\"a\"]\n");
}

TEST_CASE("nearley: completion takes in the sigil") {
  const MarkedFiles files("=== t.ne\n@{% const l = moo.compile({word: /a+/}) %}\n@lexer l\ns -> %wo‸\n");
  const auto completions = complete(files.names(), files.selection().begin);
  CHECK(completions.replaced.in(files.language().file().text()) == "%wo");
  CHECK(std::ranges::any_of(completions.items, [](const auto& item) { return item.text == "%word"; }));
}

TEST_CASE("nearley: formatting and rewrites use its spellings") {
  check_formatted("=== t.ne\ns->\"a\":*   t {% (d)=>d[0] %}\n  |null\nt ->[ a]|`b`\n",
                  "=== t.ne\ns -> \"a\":* t {% (d)=>d[0] %}\n   | null\nt -> [ a] | `b`\n");
  check_action("left recursion", "=== t.ne\n‸s -> s \"a\" | \"b\"\n", "=== t.ne\ns -> \"b\" \"a\":*\n");
  check_action("Inline", "=== t.ne\ns -> \"a\" ‸t\nt -> \"b\" | null\n", "=== t.ne\ns -> \"a\" (\"b\"):?\n");
  check_action("Factor", "=== t.ne\n‸s -> \"a\" \"b\" | \"a\"\n", "=== t.ne\ns -> \"a\" \"b\":?\n");
}

TEST_CASE("ABNF: a rename takes each spelling of the name") {
  check_renamed("a-part", "=== t.abnf\ns = ‸Part <part>\npart = \"a\"\nPART =/ \"b\"\n",
                "=== t.abnf\ns = a-part <a-part>\na-part = \"a\"\na-part =/ \"b\"\n");
}

TEST_CASE("ABNF: formatting keeps a page break, and rewrites use its spellings") {
  check_formatted(
      "=== t.abnf\n   s=1*(\"a\"/t)  ; why\n        /  t\n\nA   B   [Page 1]\n\f\nRFC 1  Title  May 2000\n   t=/%x41\n",
      "=== t.abnf\ns = 1*(\"a\" / t) ; why\n  / t\n\nA   B   [Page 1]\n\f\nRFC 1  Title  May 2000\nt =/ %x41\n");
  check_action("left recursion", "=== t.abnf\n‸s = s \"a\"\ns =/ \"b\"\n", "=== t.abnf\ns = \"b\" *\"a\"\n");
  check_action("Factor", "=== t.abnf\n‸s = \"a\" \"b\" / \"a\"\n", "=== t.abnf\ns = \"a\" [ \"b\" ]\n");
  check_action("Extract", "=== t.abnf\ns = \"a\"\ns =/ *( «\"b\" \"c\"» )\n",
               "=== t.abnf\ns = \"a\"\ns =/ *( s-part )\ns-part = \"b\" \"c\"\n");
}

TEST_CASE("Jison: a rename reaches quotes, the lexer and the actions") {
  check_renamed("INT", "=== t.jison\n%lex\n%%\n[0-9]+ return 'N'\n/lex\n%%\ns: ‸N \"N\" { $$ = $N1 + $N2 } ;\n",
                "=== t.jison\n%lex\n%%\n[0-9]+ return 'INT'\n/lex\n%%\ns: INT \"INT\" { $$ = $INT1 + $INT2 } ;\n");
}

TEST_CASE("Jison: formatting leaves the lexer alone, and rewrites are yacc's") {
  check_formatted("=== t.jison\n%lex\n%%\n[a]   return 'A'  \n/lex\n%%\ns:A   -> 1\n|s A\n;\n",
                  "=== t.jison\n%lex\n%%\n[a]   return 'A'  \n/lex\n%%\ns: A -> 1\n | s A\n ;\n");
  check_action("Add the `;`", "=== t.jison\n%%\n‸s: t\nt: A ;\n", "=== t.jison\n%%\ns: t ;\nt: A ;\n");
  check_action("Declare the operators' precedence, left", "=== t.jison\n%%\n‸e: e '+' e { f() } | N ;\n",
               "=== t.jison\n%left '+'\n%%\ne: e '+' e { f() } | N ;\n");
}
