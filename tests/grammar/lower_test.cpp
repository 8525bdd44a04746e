#include <doctest/doctest.h>

#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

using Lines = std::vector<std::string>;

std::string lark_parses(std::string_view grammar, std::string_view text) {
  return parses(*load(grammar, "test.lark"), text, lark::kDynamic);
}

Lines lark_problems(std::string_view grammar) {
  const auto language = load(grammar, "test.lark");
  return summary(*language, language->diagnostics());
}

Lines entry_names(std::string_view grammar, const std::string& path) {
  const auto language = load(grammar, path);
  Lines names;
  for (const SymbolId entry : language->grammar().entries) names.push_back(language->grammar().symbol(entry).name);
  return names;
}

TEST_CASE("each way to divide a repetition counts once") {
  CHECK(lark_parses(R"(start: "x"? "x"?)", "x") == "2");
  CHECK(lark_parses(R"(start: "x"* "x"*)", "xxx") == "4");
  CHECK(lark_parses(R"(start: ("x"+)+)", "xxx") == "4");
  CHECK(lark_parses(R"(start: ("x"?)?)", "") == "2");
  CHECK(lark_parses(R"(start: ("x"?)*)", "x") == "infinite");
  for (size_t length = 0; length < 6; ++length) {
    CHECK(lark_parses(R"(start: "x"~2..4)", std::string(length, 'x')) == (length >= 2 && length <= 4 ? "1" : "0"));
  }
}

TEST_CASE("a template has one instance for each list of arguments") {
  const std::string grammar = "start: nest{\"a\"} | nest{b}\nnest{x}: x | \"(\" nest{x} \")\"\nb: \"a\"\n";
  CHECK(lark_parses(grammar, "((a))") == "2");
  CHECK(load(grammar, "test.lark")->grammar().find_rule("nest{\"a\"}") != kNone);
  CHECK(lark_parses("start: apply{twice, \"a\"}\napply{f, x}: f{x}\ntwice{x}: x x\n", "aa") == "1");
  CHECK(lark_problems("start: pair{\"a\"}\npair{x, y}: x y\n").front() == "1:8 syntax");
}

TEST_CASE("an expansion past its limit is refused, and the rest works") {
  const std::string endless = "start: grow{\"a\"} | \"b\"\ngrow{x}: x | grow{wrap{x}}\nwrap{x}: x x\n";
  CHECK(lark_problems(endless).front().ends_with("limit"));
  CHECK(lark_parses(endless, "b") == "1");
  CHECK(lark_problems("start: \"a\"~1..9999999 | \"b\"\n") == Lines{"1:8 limit"});
}

TEST_CASE("an undefined name is reported once") {
  CHECK(lark_problems("start: \"a\" missing missing\n") == Lines{"1:12 undefined-symbol", "1:12 tool-error"});
}

TEST_CASE("with no declared start, the entry that reaches most rules starts") {
  CHECK(entry_names("one: c\ntwo: b\nb: c\nc: \"c\"\n", "test.lark") == Lines{"two", "one"});
  CHECK(entry_names("sum: atom\natom: \"(\" sum \")\" | \"n\"\n", "test.lark") == Lines{"sum"});
  CHECK(entry_names("grammar G;\nouter: file;\nfile: 'a' EOF;\n", "G.g4") == Lines{"outer", "file"});
  CHECK(entry_names("# @start B\nA -> B\nB -> b\n", "test.bnf") == Lines{"B"});
}

TEST_CASE("a wildcard takes any token, and a complement any other") {
  const auto language = load("grammar G;\ns: . ~(A | 'b');\nA: 'a';\nB: 'b';\nC: 'c';\n", "G.g4");
  CHECK(parses(*language, "ac") == "1");
  CHECK(parses(*language, "ab") == "0");
}

}  // namespace
}  // namespace earley::testing
