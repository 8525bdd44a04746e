#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>

#include "engine/edit/colours.h"
#include "engine/edit/completion.h"
#include "engine/edit/hints.h"
#include "engine/edit/matching.h"
#include "engine/edit/outline.h"
#include "tests/edit/marked_files.h"

using namespace earley;
using namespace earley::editing;
using namespace earley::testing;

namespace {

std::string outline_text(std::string_view marked) {
  const MarkedFiles files(marked);
  const SourceFile& file = files.language().file();
  std::string text;
  for (const OutlineEntry& entry : outline(files.language().syntax())) {
    text += fmt::format("{}:{}-{}", entry.name.in(file.text()), file.line_of(entry.whole.begin),
                        file.line_of(entry.whole.end));
    for (const Alternative* labelled : entry.labelled) text += "/" + labelled->label;
    text += " ";
  }
  return text;
}

std::string colours_text(std::string_view marked) {
  constexpr std::array kNames{"rule", "token",  "fragment", "parameter", "text",   "pattern",
                              "tag",  "option", "keyword",  "operator",  "number", "word"};
  const MarkedFiles files(marked, Saved::WithBomAndCrlf);
  std::string text;
  for (const ColouredSpan& coloured : colours(files.names(), run_samples(files.language()))) {
    text += fmt::format("{}:{}{} ", coloured.span.in(files.language().file().text()),
                        kNames.at(static_cast<size_t>(coloured.colour)), coloured.is_definition ? "!" : "");
  }
  return text;
}

std::string with_hints(std::string_view marked) {
  const MarkedFiles files(marked);
  std::multimap<std::string, std::pair<Span, std::string>> labels;
  for (const Hint& hint : hints(files.names(), {0, kNone}))
    labels.insert({"test.g", {{hint.offset, hint.offset}, hint.label}});
  return files.after(labels);
}

/// What would be replaced, in brackets, and then the items.
std::string completions_text(std::string_view marked) {
  const MarkedFiles files(marked);
  const Completions completions = complete(files.names(), files.selection().begin);
  std::string text = fmt::format("[{}]", completions.replaced.in(files.language().file().text()));
  for (const Completion& item : completions.items) text += " " + item.text;
  return text;
}

}  // namespace

TEST_CASE("the outline joins repeated left sides, and lists labels") {
  CHECK(outline_text("S -> A\nS -> b\nA -> a\nS -> c\n") == "S:0-1 A:2-2 S:3-3 ");
  CHECK(outline_text("start: \"a\" -> one\n  | X -> two\nX: \"x\"\n%import common.INT\n") ==
        "start:0-1/one/two X:2-2 ");
  CHECK(outline_text("=== t.y\n%token A B\n%%\ns: A { f(); } B\n ;\n") == "A:0-0 B:0-0 s:2-3 ");
  CHECK(outline_text("=== t.lark\nstart: item\n%import .missing.item\n") == "start:0-0 ");
  CHECK(matches_query("selectStatement", "selst"));
  CHECK_FALSE(matches_query("select", "ts"));
}

TEST_CASE("rules, comment blocks and code fold") {
  const MarkedFiles files("=== t.y\n%{\nint x;\n%}\n%%\n// one\n// two\ns: 'a' // three\n | t // four\n ;\nt: 'b';\n");
  CHECK(folds(files.names().written_file()) == std::vector<Fold>{{0, 2, false}, {4, 5, true}, {6, 8, false}});
}

TEST_CASE("words are coloured in rules and in samples") {
  CHECK(colours_text(
            "// @sample(from=start) let x = 1\nstart: \"let\" NAME \"=\" /\\d/\nNAME: /[a-z]/\n%ignore \" \"\n") ==
        "@sample:tag from:option start:rule let:keyword x:word =:operator 1:number start:rule! \"let\":text NAME:token "
        "\"=\":text /\\d/:pattern NAME:token! /[a-z]/:pattern \" \":text ");
  CHECK(colours_text(
            "=== t.g4\ngrammar t;\n// @sample\n//   'a\n//   b'\ns: S;\nS: '\\'' F*? '\\'';\nfragment F: .;\n") ==
        "@sample:tag 'a:text b':text s:rule! S:token S:token! '\\'':text F:fragment '\\'':text F:fragment! ");
}

TEST_CASE("hints mark nullable and recursive rules") {
  CHECK(with_hints("<s> ::= <s> <o> 'a' | <r>\n<o> ::= 'o' |\n<r> ::= 'r' <r> | 'r'\n") ==
        "<s>↺ ::= <s> <o>ε 'a' | <r>\n<o>ε ::= 'o' |\n<r>↻ ::= 'r' <r> | 'r'\n");
}

TEST_CASE("a rule completes what may stand in it") {
  CHECK(completions_text("=== t.lark\nstart: \"go\" it‸\nitem: WORD\nWORD: /w+/\n") == "[it] start item WORD \"go\"");
  CHECK(completions_text("=== t.g4\ngrammar t;\ns: A;\nA: D‸;\nfragment DIGIT: [0-9];\n") == "[D] A DIGIT");
  CHECK(completions_text("<list> ::= <li‸>\n<list-item> ::= 'a'\n") == "[<li>] <list> <list-item> 'a'");
  CHECK(completions_text("=== t.lark\nstart: \"while\" \"wh‸\"\n") == "[\"wh\"] \"while\"");
  CHECK(completions_text("=== t.lark\nstart: missing\nmi‸") == "[mi] start missing");
  CHECK(completions_text("=== t.y\n%%\ns: 'a' { ‸ } ;\n") == "[]");
}

TEST_CASE("a comment completes tags, their options and their values") {
  const std::string rules = "\nstart: item\nitem: \"a\"\n";
  CHECK(completions_text("// @sa‸" + rules) ==
        "[@sa] @sample @reject @tree @ambiguous @head @start @lexer @parser @notation @scanner @token @skip @indent "
        "@model");
  CHECK(completions_text("// mail me@‸" + rules) == "[me@]");
  CHECK(completions_text("// @sample(‸" + rules) == "[] from= parses= lexer= file= except= snapshot escaped");
  CHECK(completions_text("// @sample(escaped, from=i‸) a" + rules) == "[i] start item");
  CHECK(completions_text("// @start ‸" + rules) == "[] start item");
  CHECK(completions_text("=== t.y\n// @lexer ‸\n%%\ns: 'a';\n") == "[] flex tags tokens");
}

TEST_CASE("a sample completes what the grammar allows next") {
  const std::string rules = "\nS -> if E then S | print E\nE -> E + n | n\n";
  CHECK(completions_text("# @sample ‸" + rules) == "[] if print");
  CHECK(completions_text("# @sample if n ‸" + rules) == "[] then +");
  CHECK(completions_text("# @sample if n th‸" + rules) == "[th] then +");
  CHECK(completions_text("# @sample\n#   if n\n#   then ‸" + rules) == "[] if print");
  CHECK(completions_text("# @sample then ‸" + rules) == "[]");
  CHECK(completions_text("=== t.y\n%token NUM\n%%\n// @sample NUM ‸\ns: NUM '+' | NUM NUM | NUM error;\n") ==
        "[] NUM +");
  CHECK(completions_text("// @sample go ‸\nstart: \"go\" DIGIT\nDIGIT: /[7]/\n%ignore \" \"\n") == "[] 7");
  CHECK(completions_text("// @sample 12‸\nstart: /[0-9]+/ \"+\" \"x\"\n") == "[] +");
}
