#include <doctest/doctest.h>

#include "tests/notation/outline.h"
#include "tests/notation/verdict.h"

using namespace earley;
using namespace earley::testing;

namespace {

std::shared_ptr<const Language> abnf(std::string_view text) { return load(text, "test.abnf"); }

/// The rules of RFC 3986 that its overlap rests on, with a page break as the RFC has them.
const std::string kHostRules = R"abnf(
Appendix A.  Collected ABNF for URI

   host          = IPv4address / reg-name
   IPv4address   = dec-octet "." dec-octet "." dec-octet "." dec-octet
   dec-octet     = DIGIT                 ; 0-9
                 / %x31-39 DIGIT         ; 10-99

Author, et al.              Standards Track                    [Page 49]
)abnf"
                               "\f"
                               R"abnf(
RFC 3986                   URI Generic Syntax               January 2005

                 / "1" 2DIGIT            ; 100-199
                 / "2" %x30-34 DIGIT     ; 200-249
                 / "25" %x30-35          ; 250-255
   reg-name      = *( unreserved / pct-encoded )
   pct-encoded   = "%" HEXDIG HEXDIG
   unreserved    = ALPHA / DIGIT / "-" / "." / "_" / "~"
)abnf";

}  // namespace

TEST_CASE("abnf: counts, options, values and strings") {
  CHECK(outline(R"(s = 2*3"a" *s 2( s / "+" ) [ %s"B" ] %d65.66 %b1100001-1100011)", "a.abnf") ==
        R"(s: "a"i{2,3} s{0,} (s | "+"){2,2} "B"{0,1} "AB" [a-c])");
  const auto language = abnf(R"(s = "ab" / %s"cD" / %i"e" %x21 / 'F')");
  for (const std::string_view text : {"ab", "AB", "aB", "cD", "E!", "F", "ab\n", "ab\r\n"})
    CHECK(parses(*language, text) == "1");
  for (const std::string_view text : {"cd", "a b", "f", "", "ab\n\n"}) CHECK(parses(*language, text) == "0");
}

TEST_CASE("abnf: names ignore case, and `=/` adds alternatives") {
  const auto language = abnf("Item = \"a\" ITEM\nitem =/ digit");
  CHECK(outline(language->syntax()) == R"(Item: "a"i Item | DIGIT; DIGIT: [0-9])");
  CHECK(problems(*language) == "");
  CHECK(problems("a = \"x\"\nA = \"y\"", "a.abnf") == "2:1 syntax");
  // As in an RFC's appendix.
  CHECK(outline("a = \"x\" / a\na =  \"x\"\n  / a", "a.abnf") == R"(a: "x"i | a)");
}

TEST_CASE("abnf: the file's own rule replaces a core rule, also inside the others") {
  const auto language = abnf("s = HEXDIG / ALPHA\nDIGIT = \"0\"\nALPHA =/ \"_\"");
  CHECK(problems(*language) == "");
  CHECK(parses(*language, "0") == "1");
  CHECK(parses(*language, "1") == "0");
  CHECK(parses(*language, "_") == "1");
  CHECK(parses(*language, "a") == "2");
}

TEST_CASE("abnf: RFC 3986 has IPv4 addresses that are also names") {
  const auto language = abnf(kHostRules);
  CHECK(problems(*language) == "");
  CHECK(verdict_on(*language) == "ambiguous: 1.1.1.1");
  CHECK(verdict_on(*language, "IPv4address") == "unambiguous");
  CHECK(parses(*language, "192.0.2.255") == "2");
  CHECK(parses(*language, "192.0.2.256") == "1");
}

TEST_CASE("abnf: terminals that share a character make a rule ambiguous") {
  CHECK(verdict_on(*abnf("s = %x30-39 / %x39-41")) == "ambiguous: 9");
  CHECK(verdict_on(*abnf(R"(s = "ab" / %x61 "B")")).starts_with("ambiguous: a"));
  CHECK(verdict_on(*abnf(R"(s = %s"ab" / %x61 %s"B")")) == "unambiguous");
}

TEST_CASE("abnf: what is not spelled out is unknown") {
  for (const std::string_view text :
       {R"(s = "a" / <any other word>)", R"(s = "a" / word)", R"(s =/ "a")", R"(s = "a" / <s>)"}) {
    CAPTURE(text);
    const auto language = abnf(text);
    CHECK(outcome(*language, "a") == "1");
    CHECK(outcome(*language, "b") == "unknown");
    CHECK(verdict_on(*language) == "unknown");
  }
  CHECK(problems(R"(s = "a" / word)", "a.abnf") == "1:11 undefined-symbol");
  CHECK(outcome(*abnf("s = <t> 0<anything>\nt = \"a\""), "b") == "0");
}

TEST_CASE("abnf: values are octets where the grammar spells out an encoding") {
  const auto octets = abnf("s = %xC2-DF %x80-BF");
  CHECK(octets->lexer_kind().name == "octets");
  CHECK(parses(*octets, "é") == "1");
  CHECK(parses(*octets, "é", lexer_named("characters")) == "0");
  CHECK(parses(*abnf("s = %xE9 / %x1F600-10FFFF"), "é") == "1");
  CHECK(parses(*abnf("s = 2OCTET"), "\xFF\xFE") == "1");
}

TEST_CASE("abnf: HTTP's lists") {
  const auto language = abnf(R"~(s = "(" #"a" ")" 2#3"b")~");
  for (const std::string_view text : {"()b,b", "(a , a)b, b,b"}) CHECK(parses(*language, text) == "1");
  for (const std::string_view text : {"()b", "(a a)b,b", "()b,b,b,b"}) CHECK(parses(*language, text) == "0");
}

TEST_CASE("abnf: each mistake gets one error, and the next rule is read") {
  for (const std::string_view body :
       {"a | a", "a*", "3*2a", "%x39-30", "%xZ", "%d1A", "\"a", "( a", "a /", "()", "<a", "#(#a)"}) {
    CAPTURE(body);
    const auto language = abnf("s = " + std::string(body) + "\na = \"a\"\n");
    REQUIRE(language->syntax().diagnostics.size() == 1);
    CHECK(language->syntax().diagnostics[0].code == "syntax");
    CHECK(outline(language->syntax()).ends_with(R"(a: "a"i)"));
  }
  CHECK(problems("s = t\nt\nu = s\nt = \"a\"", "a.abnf").starts_with("2:1 syntax"));
  CHECK(problems("s = " + std::string(300, '(') + "s", "a.abnf").ends_with("limit"));
}
