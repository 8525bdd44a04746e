#include <doctest/doctest.h>

#include "tests/lexer/lexing.h"

using namespace earley;
using namespace earley::testing;

namespace {

auto load_lark(const std::string& text) { return load(text + "\n%ignore \" \"", "test.lark"); }

}  // namespace

TEST_CASE("basic: the first terminal by rank wins, not the longest") {
  const auto language = load_lark(
      "start: (CMP | MOVE | N | R)*\nCMP: \"<\" | \"differs\"\nMOVE: \"<-\" | \"-\"\nN.2: /\\d/\nR: /\\d+\\./");
  CHECK(lexed(*language, "<- 12", lark::kBasic) == "CMP MOVE N N");
  CHECK(lexed(*language, "1.", lark::kBasic) == "N !");
}

TEST_CASE("basic: a keyword is a name with another type") {
  const auto language = load_lark("start: (\"if\" | \"do\"i | \"été\"i | NAME)*\nNAME: /\\w+/\nunused: \"iffy\"");
  CHECK(lexed(*language, "if iffy IF DO dot ÉTÉ", lark::kBasic) == R"("if" NAME NAME "do"i NAME "été"i)");
}

TEST_CASE("basic: a run of blanks goes on over a character that another terminal starts with") {
  const auto language = load("start: (\"a\" | NL)*\nNL: /\\n/\n%ignore /[ \\n\\u00a0]/+", "test.lark");
  CHECK(lexed(*language, "a \na \u00A0 a", lark::kBasic) == R"("a" "a" "a")");
}

TEST_CASE("a regex's spaces are Python's") {
  const auto language = load("start: (SPACE | OTHER)*\nSPACE: /\\s/\nOTHER: /[\\S]/", "test.lark");
  CHECK(lexed(*language, "\x1C\u180E\u3000a\t", lark::kBasic) == "SPACE OTHER SPACE OTHER SPACE");
}

TEST_CASE("basic: a rule cannot use what is ignored") {
  CHECK(lexed(*load_lark("start: \"a\" \" \" \"b\""), "a b", lark::kBasic) == R"("a" "b")");
}

TEST_CASE("contextual: only the terminals of the LALR state compete") {
  const auto language = load_lark("start: \"let\" NAME \"=\" TEXT\nNAME: /[a-z]+/\nTEXT: /[a-z=]+/");
  CHECK(lexed(*language, "let let=a=b") == R"("let" NAME "=" TEXT)");
  CHECK(parses(*language, "let let=a=b", lark::kBasic) == "0");
}

TEST_CASE("contextual: a merged state allows a terminal that cannot come next") {
  const auto language = load_lark("start: \"(\" x \"end\" | \"[\" x NAME\nx: \"!\"\nNAME: /[a-z]+/");
  CHECK(parses(*language, "[ ! end") == "0");
  CHECK(parses(*language, "[ ! end", lark::kDynamic) == "1");
}

TEST_CASE("contextual: a conflict that Lark settles by shifting loses no parse") {
  const auto mirror = load_lark("start: s \"=\" NAME\ns: \"a\" s \"a\" |\nNAME: /[a-z]+/");
  CHECK(mirror->lexer_kind() == lark::kContextual);
  CHECK(parses(*mirror, "a a = a") == "1");
  CHECK(parses(*mirror, "a a a = a") == "0");
}

TEST_CASE("the default lexer is contextual where Lark's LALR mode builds the grammar") {
  const auto lexer_of = [](const std::string& text) { return load_lark(text)->lexer_kind().name; };
  CHECK(lexer_of("start: start \"+\" start | \"n\"") == "contextual");
  CHECK(lexer_of("start: a | b\na: \"x\"\nb: \"x\"") == "dynamic");
  CHECK(lexer_of("start: a | b\na.2: \"x\"\nb: \"x\"") == "contextual");
  CHECK(lexer_of("start: a | b\na: \"x\"\nb: \"x\"\n%declare X") == "contextual");
  CHECK(lexer_of("start: a | b\na: \"x\"\nb: \"x\" (") == "contextual");
  CHECK(lexer_of("start: \"a\"? \"b\" \"c\" | \"d\"? \"b\" \"e\"") == "contextual");
  CHECK(lexer_of("start: \"a\"* \"b\" | \"a\"+ \"c\"") == "contextual");
  CHECK(lexer_of("start: \"a\"* \"b\" | (\"a\")+ \"b\" \"c\"") == "dynamic");
}

TEST_CASE("dynamic: one match of each expected terminal, and ignoring is optional") {
  const auto language =
      load_lark("start: \"drop\" NAME | NAME | NAME \"ing\" \"!\" | \"a\" \" \" \"b\" \"!\"\nNAME: /[a-z]+/");
  CHECK(parses(*language, "dropper", lark::kDynamic) == "2");
  CHECK(parses(*language, "a  b!", lark::kDynamic) == "2");
  CHECK(parses(*language, "singing!", lark::kDynamic) == "0");
  CHECK(parses(*language, "singing!", lark::kDynamicComplete) == "1");
}

TEST_CASE("the indenter") {
  const auto language = load_lark(
      "start: node+\nnode: N [\"(\" N* \")\"] _NL [_INDENT node+ _DEDENT]\nN: /[a-z]/\n_NL: /(\\r?\\n[ \\t]*)+/\n"
      "%declare _INDENT _DEDENT");
  CHECK(lexed(*language, "a\r\n  b (\nc)\n\td\n") ==
        R"x(N _NL _INDENT N "(" N ")" _NL _INDENT N _NL _DEDENT _DEDENT)x");
  CHECK(lexed(*language, "a\n    b\n  c\n") == "N _NL _INDENT N _NL _DEDENT !");
  CHECK(spelled(*language, "N _NL _INDENT N _NL _DEDENT N _NL") == "a\n  b\nc\n");
  CHECK(language->lexer().caveat() == "");
  CHECK(language->lexer(lark::kDynamic).caveat() == "a custom lexer for _INDENT, _DEDENT");
}

TEST_CASE("the indenter goes on past a conflict that Lark settles by shifting") {
  const auto language = load_lark(
      "start: s _NL _INDENT N _NL _DEDENT\ns: \"a\" s \"a\" |\nN: /[a-z]/\n_NL: /\\n */\n%declare _INDENT _DEDENT");
  CHECK(parses(*language, "a a\n b\n") == "1");
  CHECK(parses(*language, "a a a\n b\n") == "0");
}

TEST_CASE("Python's regex syntax") {
  const auto accepts = [](const std::string& regex, std::string_view text) {
    return parses(*load("start: " + regex, "test.lark"), text) == "1";
  };
  CHECK(accepts("/ba{,2}/", "baa"));
  CHECK(accepts("/a{}{x/", "a{}{x"));
  CHECK_FALSE(accepts(R"(/a\Z/ "\n")", "a\n"));
  CHECK_FALSE(accepts(R"(/\v/)", "\n"));
  CHECK(accepts(R"(/(?P<q>['"])a(?P=q)(b)\2/)", "'a'bb"));
  CHECK(accepts(R"(/[\w-]+[]][:a:]/)", "é-]:"));
  CHECK_FALSE(accepts(R"(/(?a)\w/)", "é"));
  CHECK(accepts(R"(/a [ ] \# # note/x)", "a #"));
  CHECK(accepts(R"(/[\ud7ff-\udfff]|\p{Lu}/)", "É"));
  CHECK(accepts(R"(/a.b/is)", "A\nB"));
}

TEST_CASE("spelling: text that lexes back") {
  const auto language = load(
      "start: (NAME | \"a\" | NUMBER | STRING | \"+\" | \"++\")*\n%import common (CNAME, NUMBER, ESCAPED_STRING, WS)\n"
      "NAME: CNAME\nSTRING: ESCAPED_STRING\n%ignore WS",
      "test.lark");
  CHECK(spelled(*language, "NAME + + NUMBER NUMBER STRING") == "b + + 1 2 \"a\"");
  for (uint64_t seed = 1; seed < 30; ++seed) {
    const std::string text = spelled(*language, "NAME NUMBER STRING NAME", {}, seed);
    CHECK(lexed(*language, text) == "NAME NUMBER STRING NAME");
  }
  CHECK(spelled(*load("start: \"+\" \"+\" | \"++\"", "test.lark"), "+ +") == "none");
  CHECK(spelled(*load("start: \"+\" \"+\" | \"++\"", "test.lark"), "+ +", lark::kDynamic) == "++");
  CHECK(spelled(*load("start: /[\\u4e00-\\u9fff]/ /\\p{Sc}(?<!\\$)/", "test.lark"), R"(/[\u4e00-\u9fff]/)") == "中");
}
