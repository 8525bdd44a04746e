#include <doctest/doctest.h>
#include <fmt/format.h>

#include <thread>

#include "tests/support/fixtures.h"
#include "tests/support/views.h"

namespace earley::testing {
namespace {

std::shared_ptr<const Language> load_four(std::string_view rules) {
  return load(fmt::format("grammar T;\n{}", rules), "T.g4");
}
std::shared_ptr<const Language> load_three(std::string_view rules) {
  return load(fmt::format("grammar T;\n{}", rules), "T.g");
}

/// NAME:text for each token, then !offset for an error.
std::string lexed(const std::shared_ptr<const Language>& language, std::string_view text) {
  const auto stream = std::get<TokenStream>(language->lexer(antlr::kLexer).read(text, kNone, {}));
  Strings parts;
  for (const Token& token : stream.tokens) {
    parts.push_back(fmt::format("{}:{}", language->grammar().symbol(token.terminal).name, token.span.in(text)));
  }
  if (stream.error) parts.push_back(stream.error->over_limit ? "limit" : fmt::format("!{}", stream.error->span.begin));
  return fmt::format("{}", fmt::join(parts, " "));
}

TEST_CASE("the longest match wins, then the first rule, and a parser's literals come first") {
  const auto language =
      load_four("s: 'if' '+'; ID: [a-z]+; DO: 'do'; PLUS: '+'; F: [0-9] '.' [0-9]; I: [0-9]; WS: ' ' -> skip;");
  CHECK(lexed(language, "if iffy do + 1.2") == "'if':if ID:iffy ID:do PLUS:+ F:1.2");
  CHECK(lexed(language, "1.x") == "I:1 !1");
}

TEST_CASE("a non-greedy loop stops at the first place where its token can end") {
  CHECK(lexed(load_four("C: '/*' .*? '*/'; X: .;"), "/*a*/b*/") == "C:/*a*/ X:b X:* X:/");
  CHECK(lexed(load_four("A: 'a' .+? | 'a' . . 'z'; B: .;"), "abczab") == "A:abcz A:ab");
  CHECK(lexed(load_four(R"(S: '"' ('\\"' | .)*? '"'; X: .;)"), R"("a\"b"c")") == R"(S:"a\"b" X:c X:")");
  CHECK(lexed(load_four(R"(S: '"' (. | '\\"')*? '"'; X: .;)"), R"("a\"b)") == R"(S:"a\" X:b)");
  CHECK(lexed(load_four("A: 'a' 'b'??; B: 'b';"), "ab") == "A:a B:b");
}

TEST_CASE("rules may recurse to any depth") {
  const auto language = load_four("B: '{' (B | ~[{}])* '}'; C: '/*' (C | .)*? '*/'; X: 'x';");
  CHECK(lexed(language, "{a{b}c}x/*/*a*/b*/x") == "B:{a{b}c} X:x C:/*/*a*/b*/ X:x");
  const std::string deep = std::string(40'000, '{') + std::string(40'000, '}');
  CHECK((lexed(language, deep) == "B:" + deep));
}

TEST_CASE("modes, more, type and channels") {
  const auto language = load(R"(lexer grammar L;
tokens { STRING }
channels { NOTES }
OPEN: '<' -> pushMode(TAG);
QUOTE: '"' -> more, mode(QUOTED);
NOTE: '#' -> channel(NOTES);
SEEN: '!' -> channel(DEFAULT_TOKEN_CHANNEL);
STOP: '.' -> type(EOF);
CLOSE: '>' -> popMode;
mode TAG;
NAME: [a-z]+;
LEAVE: -> popMode, skip;
mode QUOTED;
END: '"' -> type(STRING), mode(DEFAULT_MODE);
TEXT: . -> more;)",
                             "L.g4");
  CHECK(complaints(*language).empty());
  CHECK(lexed(language, R"(<ab"<a"#!.?)") == R"(OPEN:< NAME:ab STRING:"<a" SEEN:!)");
  CHECK(lexed(language, "!>") == "SEEN:! !1");
}

TEST_CASE("the commands of a called rule do not run") {
  CHECK(lexed(load_four("A: 'a' WS; WS: ' ' -> skip;"), "a  ") == "A:a ");
}

TEST_CASE("EOF in a token matches only at the end") {
  CHECK(lexed(load_four("C: '#' [a-z]* ('\\n' | EOF);"), "#a\n#b") == "C:#a\n C:#b");
  CHECK(lexed(load_four("A: 'a'; Z: 'a' EOF;"), "aa") == "A:a Z:a");
}

TEST_CASE("caseInsensitive, for the grammar and for one rule") {
  const auto language = load_four(R"(options { caseInsensitive = true; }
s: 'go'; X options { caseInsensitive = false; }: 'x'; U: 'ü' [à-é]; HIGH: [\u0100-\uFFFF]; N: ~[a-r];)");
  CHECK(lexed(language, "GoxXÜÈsſ") == "'go':Go X:x N:X U:ÜÈ N:s HIGH:ſ");
  CHECK(lexed(language, "A") == "!0");
}

TEST_CASE("sets, escapes and Unicode properties") {
  const auto language =
      load_four(R"(s: G; G: [\p{Script=Greek}]+; U: [\p{Uppercase_Letter}\p{Nd}]; E: '\u{1F600}' | '\uD83D\uDE01';
M: [-\]\\^]+; R: 'x'..'z'; O: [\P{L}];)");
  CHECK(complaints(*language).empty());
  CHECK(lexed(language, "αΩÄ7😀😁-]\\^y€") == "G:αΩ U:Ä U:7 E:😀 E:😁 M:-]\\^ R:y O:€");
}

TEST_CASE("ANTLR 3 skips, hides and retypes in actions") {
  const auto language = load_three(R"(tokens { PLUS = '+'; }
s: (EM | PX | '+')*;
fragment EM: ;
fragment PX: ;
N: '0'..'9' ('em' { $type = EM; } | 'px' { $type = PX; } | );
WS: ' ' { $channel = HIDDEN; };
TAB: '\t' { skip(); };
NOTE @init { $channel = 99; }: '#' | ';';
C: '/*' .* '*/' { setText("c"); };
D: '<' (options { greedy = false; } : LETTER | '>')* '>';
fragment LETTER: 'a'..'z';
O: ~(LETTER | '?');)");
  CHECK(complaints(*language).empty());
  CHECK(lexed(language, "1em 2px\t3#;+/*a*/*/<a>>") == "EM:1em PX:2px N:3 PLUS:+ C:/*a*/ O:* O:/ D:<a> O:>");
  CHECK(language->lexer().caveat().empty());
}

TEST_CASE("what the lexer cannot run is its caveat") {
  const auto conditional = load_three("s: A; A: 'a' { if (doc) { $type = B; } else { skip(); } }; B: 'b';");
  CHECK(lexed(conditional, "ab") == "B:b");
  CHECK(conditional->lexer().caveat() == "an action in `A`");
  CHECK(load_four("tokens { INDENT } s: INDENT A; A: 'a';")->lexer().caveat() == "the code that makes `INDENT`");
  CHECK(load_four("s: A; A: 'a' {depth > 0}?;")->lexer().caveat() == "a predicate in `A`");
  CHECK(load("lexer grammar L; options { superClass = Base; } A: 'a';", "L.g4")->lexer(antlr::kLexer).caveat() ==
        "the lexer's base class `Base`");
}

TEST_CASE("a token that cannot be built is reported, and the others work") {
  const auto language = load_four(
      "s: X;\nA: B? A 'a';\nB: MISSING;\nC: ~'ab';\nD: s;\nE: 'e' -> pushMode(M), type(Y);\nX: 'x';\n// @parser "
      "earley");
  CHECK(complaints(*language) == Strings{"3:1 syntax", "4:4 undefined-symbol", "5:4 syntax", "6:4 syntax",
                                         "7:11 undefined-symbol", "7:24 undefined-symbol"});
  CHECK(lexed(language, "xe") == "X:x E:e");
}

TEST_CASE("texts that would loop or take too long end in an error") {
  CHECK(lexed(load_four("A: 'a'*; B: 'b';"), "abc") == "A:a B:b !2");
  CHECK(lexed(load_four("A: 'a'+;"), "aa\xFF") == "A:aa !2");
  CHECK(lexed(load_four("A: 'a'* 'b'; B: 'a' -> skip;"), std::string(100'000, 'a')) == "limit");
}

TEST_CASE("threads share a lexer") {
  const auto language = load_four("ID: [\\p{L}]+; WS: ' ' -> skip;");
  Strings results(4);
  {
    std::vector<std::jthread> threads;
    for (std::string& result : results) threads.emplace_back([&] { result = lexed(language, "größe αβ"); });
  }
  CHECK(results == Strings(4, "ID:größe ID:αβ"));
}

TEST_CASE("tokens are spelled so that they lex back") {
  const auto language = load_four("s: 'a' ID '+' '+' '++'; ID: [a-z]+; WS: ' ' -> skip;");
  const Grammar& grammar = language->grammar();
  const auto text = language->lexer().spell(grammar.rhs(0), grammar.start, 0);
  REQUIRE(text);
  CHECK(parses(*language, *text) == "1");
}

}  // namespace
}  // namespace earley::testing
