#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/lexer/alphabet.h"
#include "engine/lexer/automaton_builder.h"
#include "engine/lexer/token_matcher.h"
#include "engine/lexer/token_search.h"
#include "engine/syntax/walk.h"
#include "tests/lexer/lexing.h"
#include "tests/lexer/random_tokens.h"

namespace earley::testing {
namespace {

/// Entry 0 takes the first way that works, as in Python, and entry 1 the longest.
TokenAutomaton automaton_of(const Pattern& pattern) {
  static const auto kLanguage = load("S -> a");
  std::vector<Diagnostic> diagnostics;
  std::vector<RuleId> left_recursive;
  AutomatonBuilder builder(kLanguage->syntax(), kLanguage->grammar(), {}, diagnostics);
  builder.add_pattern({.takes_first_way = true}, pattern, Regex(pattern.pcre));
  builder.add_pattern({}, pattern, Regex(pattern.pcre));
  return std::move(builder).build(left_recursive);
}

TEST_CASE("the automaton matches what PCRE2 matches, and more only where a pattern is not regular") {
  const TokenParts parts{{"a", "b", "a", "b", "é", ".", "[ab]", "[^a]", "\\w", "[^\\W\\d]", "(?i:A)", "(?i:É)",
                          "(?s:.)", "(?:)", "(?!b)", "(?>a|ab)", "$"},
                         {"*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?", "{2,}", "*+"},
                         "(?:",
                         ""};
  const std::vector<std::string> texts = all_texts({"a", "b", "é", "\n"}, 4);
  std::mt19937 random(1);
  RegexMatcher pcre;
  size_t regular_count = 0;
  for (int round = 0; round < 400; ++round) {
    const std::string source = random_definition(parts, random, 4);
    const Pattern pattern = read_pattern(source);
    const Regex regex(pattern.pcre);
    const TokenMachine machine(automaton_of(pattern));
    REQUIRE(machine.automaton().entries[0].is_exact == pattern.is_regular);
    regular_count += pattern.is_regular ? 1 : 0;
    TokenMatcher matcher(machine);
    const auto end_of = [&](EntryId entry, const std::string& text) {
      const TokenMatch match = matcher.match_alone(entry, text, 0);
      return match.entry == kNone ? kNone : match.end;
    };
    for (const std::string& text : texts) {
      const bool is_whole = end_of(1, text) == text.size();
      const bool agrees =
          pattern.is_regular ? end_of(0, text) == pcre.match(regex, text) && is_whole == pcre.matches_whole(regex, text)
                             : is_whole || !pcre.matches_whole(regex, text);
      if (!agrees) FAIL("/", source, "/ on ", text);
    }
  }
  CHECK(regular_count > 100);
}

/// Where the matches of an expression that start at `from` end.
std::set<size_t> ends_of(const Syntax& syntax, const Expression& expression, const std::string& text, size_t from);

std::set<size_t> ends_of(const Syntax& syntax, const std::vector<Expression>& items, const std::string& text,
                         size_t from) {
  std::set<size_t> ends{from};
  for (const Expression& item : items) {
    std::set<size_t> next;
    for (const size_t end : ends) next.merge(ends_of(syntax, item, text, end));
    ends = std::move(next);
  }
  return ends;
}

std::set<size_t> ends_of(const Syntax& syntax, const Expression& expression, const std::string& text, size_t from) {
  using Kind = Expression::Kind;
  std::set<size_t> ends;
  if (expression.kind == Kind::Literal) {
    if (text.substr(from).starts_with(expression.text)) ends.insert(from + expression.text.size());
  } else if (expression.kind == Kind::Name) {
    for (const Alternative& way : std::ranges::find(syntax.rules, expression.text, &Rule::name)->alternatives) {
      ends.merge(ends_of(syntax, way.items, text, from));
    }
  } else if (expression.kind == Kind::Choice) {
    for (const Expression& child : expression.children) ends.merge(ends_of(syntax, child, text, from));
  } else if (expression.kind == Kind::Difference) {
    ends = ends_of(syntax, expression.children[0], text, from);
    for (const size_t end : ends_of(syntax, expression.children[1], text, from)) ends.erase(end);
  } else if (expression.kind == Kind::Repeat) {
    // Only `*`, `+` and `?` are used.
    ends = ends_of(syntax, expression.children[0], text, from);
    for (auto end = ends.begin(); expression.most > 1 && end != ends.end(); ++end) {
      if (*end > from) ends.merge(ends_of(syntax, expression.children[0], text, *end));
    }
    if (expression.least == 0) ends.insert(from);
  } else {
    ends = ends_of(syntax, expression.children, text, from);
  }
  return ends;
}

TEST_CASE("differences and recursion take the longest match that brute force finds") {
  const TokenParts parts{{"'a'", "'b'", "'ab'", "('a' T)", "('b' T 'b')", "(U - 'ab')", "(('a' T) - U)"},
                         {"*", "+", "?"}};
  const TokenParts plain{{"'a'", "'b'"}, {"*", "+", "?"}};
  const std::vector<std::string> texts = all_texts({"a", "b"}, 4);
  std::mt19937 random(2);
  for (int round = 0; round < 60; ++round) {
    const std::string first = random_definition(parts, random, 2);
    const std::string grammar =
        fmt::format("s ::= T\n@terminals\nT ::= {} | 'a'\nU ::= {}", first, random_definition(plain, random, 3));
    const auto language = load(grammar);
    StepBudget budget(UINT64_MAX);
    TokenDfa dfa(*language->lexer().automaton());
    for (const std::string& text : texts) {
      const std::set<size_t> ends =
          ends_of(language->syntax(), Expression{.kind = Expression::Kind::Name, .text = "T"}, text, 0);
      const TokenMatch match = dfa.match(dfa.start_of_entry(0, budget), text, 0, budget);
      if (ends.empty() ? match.entry != kNone : match.entry == kNone || match.end != *ends.rbegin())
        FAIL(grammar, " on ", text);
    }
  }
}

TEST_CASE("the ranges of a class are the characters that PCRE2 lets it match") {
  RegexMatcher pcre;
  for (const std::string pattern :
       {"[a-z_]", "[^\\x{a}\\]-]", "[\\x41-\\x{3b1}é-]", "[--/]", "[\\w]", "[^\\p{Lu}\\x{50001}]", "(?i)[k-s]"}) {
    const Regex regex(pattern);
    const CharacterRanges ranges = ranges_matched_by(pattern);
    if (const auto listed = ranges_listed_in(pattern)) CHECK((*listed == ranges));
    for (char32_t character = 0; character < 0x60000; character += character < 0x2200 ? 1 : 0x1FF) {
      if (is_scalar_value(character) &&
          contains(ranges, character) != (pcre.match(regex, to_utf8(character)) != kNone)) {
        FAIL(pattern, " on ", static_cast<uint32_t>(character));
      }
    }
  }
  CHECK_FALSE(contains(ranges_matched_by("[^\\p{Lu}\\x{50001}]"), 0x50001));
}

TEST_CASE("an alphabet has the plainest character of each kind") {
  const auto language = load("S -> 'if' | /[a-z]+/ | /[\\u4e10-\\u4e12]/");
  CHECK((alphabet_of(std::array{language->lexer().automaton()}) == U"afi1\u4e10"));
}

TEST_CASE("a count is exact up to its limit, and a regex past it still matches") {
  CHECK(parses(*load("S -> /(?:ab){3}/"), "ababab") == "1");
  CHECK(parses(*load("S -> /(?:(?:a{40}){40}){2}/"), std::string(3200, 'a')) == "1");
  CHECK(parses(*load("S -> /(?:(?:a{40}){40}){2}/"), std::string(3199, 'a')) == "0");
  CHECK(load("s ::= T\n@terminals\nT ::= 'a'{1,200000}")->lexer().caveat() ==
        "a count of more than 100000 inside a token");
}

TEST_CASE("a regex inside a token keeps its flags") {
  CHECK(parses(*load("s ::= T\n@terminals\nT ::= /ab/i 'c'"), "ABc") == "1");
}

TEST_CASE("a token is spelled even if other tokens take all of its plain texts") {
  const auto language = load(
      "grammar T; s: RARE WORD; WORD: [a-y]+; RARE: [a-z] [a-z] [a-z] [a-z]; A: [a-z]* 'z' [a-z]; GAP: ',' -> skip;",
      "T.g4");
  CHECK(spelled(*language, "RARE WORD") != "none");
  const auto late = load("grammar T; s: RARE; WORD: [a-pr-z]+; RARE: [a-z];", "T.g4");
  CHECK(spelled(*late, "RARE") == "q");
}

TEST_CASE("a token that `more` puts together is spelled whole") {
  const auto language = load(
      "parser grammar P; options { tokenVocab = L; } s: TEXT;", "P.g4",
      {{"L.g4", "lexer grammar L; OPEN: '<' -> more, pushMode(M); mode M; TEXT: '>' -> popMode; PART: . -> more;"}});
  CHECK(spelled(*language, "TEXT") == "<>");
}

}  // namespace
}  // namespace earley::testing
