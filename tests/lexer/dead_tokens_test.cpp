#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/analysis/token_warnings.h"
#include "tests/lexer/lexing.h"
#include "tests/lexer/random_tokens.h"

namespace earley::testing {
namespace {

using Messages = std::vector<std::string>;

auto combined(const std::string& rules) { return load("grammar T;\n" + rules, "T.g4"); }
auto lexer_grammar(const std::string& rules) { return load("lexer grammar T;\n" + rules, "T.g4"); }
auto lark_with(const std::string& lexer, const std::string& rules) {
  return load("// @lexer " + lexer + "\n" + rules, "t.lark");
}

/// The first sentence of each.
Messages dead(const std::shared_ptr<const Language>& language) {
  Messages messages;
  for (const Diagnostic& warning : dead_token_warnings(*language)) {
    const std::string note = warning.severity == Severity::Warning ? "" : "note: ";
    messages.push_back(note + warning.message.substr(0, warning.message.find(". ")));
  }
  return messages;
}

/// The file after the first warning's fix, without its first line. Empty if there is no fix.
std::string fixed(const std::shared_ptr<const Language>& language) {
  const std::vector<Fix> fixes = dead_token_warnings(*language).at(0).fixes;
  if (fixes.empty()) return "";
  std::vector<TextEdit> edits = fixes[0].edits;
  std::ranges::sort(edits, std::greater());
  std::string text(language->file().text());
  for (const TextEdit& edit : edits) text.replace(edit.where.span.begin, edit.where.span.size(), edit.text);
  CHECK(dead(load(text, language->file().path())).empty());
  return text.substr(text.find('\n') + 1);
}

Messages unusable(const std::shared_ptr<const Language>& language) {
  Messages names;
  for (const SymbolId terminal : unusable_terminals(*language))
    names.push_back(language->grammar().symbol(terminal).name);
  return names;
}

TEST_CASE("ANTLR: a token that earlier ones hide, alone or together") {
  CHECK(dead(combined("s: OPEN; WORD: [a-z]+; OPEN: 'open';")) ==
        Messages{"`OPEN` can never match: `WORD` takes `open`"});
  CHECK(dead(combined("s: X; A: [a-m]; B: [n-z]; X: [a-z];")) ==
        Messages{"`X` can never match: `A` and `B` take all its texts, such as `a`"});
  CHECK(dead(combined("s: '+' '-' OP; OP: '+' | '-';")) ==
        Messages{"`OP` can never match: '+' and '-' take all its texts, such as `+`"});
  CHECK(dead(combined("options { caseInsensitive = true; } s: IF; ID: [a-z]+; IF: 'IF';")).size() == 1);
  CHECK(dead(combined("s: X; A: [\\p{L}]; X: [\\p{Lu}];")).size() == 1);
}

TEST_CASE("ANTLR: one text that it wins keeps a token alive") {
  CHECK(dead(combined("s: X; A: [a-m]; B: [o-z]; X: [a-z];")).empty());
  CHECK(dead(combined("s: X; A: [\\p{Lu}\\p{Ll}]; X: [\\p{L}];")).empty());
  CHECK(dead(combined("s: X; A: '<' .*? '>'; X: '<' .* '>';")).empty());
  CHECK(dead(combined("s: X; A: 'a'; X: 'a' EOF;")).empty());
  CHECK(dead(combined("s: X; A: '()' | '(())'; X: '(' X? ')';")).empty());
}

TEST_CASE("ANTLR: the fix moves the token with its comments") {
  CHECK(fixed(combined(
            "s: OPEN;\n\n// Any word.\nWORD: [a-z]+;\n/** A verb. */\nOPEN\n  : 'open'\n  ; // So.\nGAP: ' ';")) ==
        "s: OPEN;\n\n/** A verb. */\nOPEN\n  : 'open'\n  ; // So.\n// Any word.\nWORD: [a-z]+;\nGAP: ' ';");
  CHECK(fixed(combined("s: B;\r\nA: [ab];\r\nB: 'b';")) == "s: B;\r\nB: 'b';\nA: [ab];\r\n");
  CHECK(fixed(combined("s: B; A: [ab]; B: 'b';")) == "s: B; B: 'b'; A: [ab]; ");
  CHECK(fixed(combined("s: A B; A: [a-z]+; B: [a-z]+;")) == "");
}

TEST_CASE("ANTLR: a mere part of other tokens becomes a fragment") {
  const auto language = combined("s: INT; INT: DIGIT+; DIGIT: [0-9];");
  CHECK(dead(language) == Messages{"note: `DIGIT` can never match: `INT` takes all its texts, such as `1`"});
  CHECK(fixed(language) == "s: INT; INT: DIGIT+; fragment DIGIT: [0-9];");
}

TEST_CASE("ANTLR: a token that a rule uses and that never reaches the parser") {
  CHECK(dead(combined(
            "s: A B C D E; A: 'a' -> skip; B: 'b' -> channel(HIDDEN); C: 'c' -> type(E); D: 'd' -> more; E: 'e';")) ==
        Messages{"`A` never reaches the parser: it is skipped",
                 "`B` never reaches the parser: it goes to a hidden channel",
                 "`C` never reaches the parser: it is turned into `E`",
                 "`D` never reaches the parser: it becomes the start of the next token"});
  CHECK(dead(combined("s: ' '; A: ' ' -> skip;")).size() == 1);
  CHECK(dead(combined("s: ~A | .; A: 'a' -> skip; B: 'b';")).empty());
  CHECK(dead(combined("s: A; A: 'a' -> skip; B: 'b' -> type(A);")).empty());
}

TEST_CASE("ANTLR: a mode that is never entered") {
  CHECK(dead(lexer_grammar(
            "A: 'a' -> pushMode(M); mode M; B: 'b' -> popMode; mode N; C: 'c' -> mode(O); D: 'd'; mode O; E: 'e';")) ==
        Messages{"`C` can never match, nor can 1 other token: the lexer never enters the mode `N`",
                 "`E` can never match: the lexer never enters the mode `O`"});
  CHECK(dead(lexer_grammar("@members { void go() { mode(M); } } A: 'a'; mode M; B: 'b';")).empty());
}

TEST_CASE("ANTLR: code that could change it keeps the warning away") {
  CHECK(dead(combined("s: B; A: [a-z] {ok()}?; B: 'b';")).empty());
  CHECK(dead(combined("s: B; A: [a-z] { if (x) setType(B); }; B: 'b';")).empty());
  CHECK(dead(lexer_grammar("options { superClass = Base; } A: [a-z]; B: 'b'; mode M; C: 'c';")) ==
        Messages{"note: `B` can never match: `A` takes `b`"});
}

TEST_CASE("ANTLR: a parser grammar hears of the tokens that it uses") {
  const std::map<std::string, std::string> files{{"L.g4",
                                                  "lexer grammar L; channels { PRE } ID: [a-z]+; IF: 'if'; DO: 'do'; "
                                                  "N: [0-9]; H: '#' -> channel(PRE); B: '!' -> channel(PRE);"}};
  const auto parser = [&](const std::string& rule) {
    return load("parser grammar P; options { tokenVocab = L; }\n" + rule, "P.g4", files);
  };
  const auto language = parser("s: ID N IF H;");
  CHECK(summary(*language, dead_token_warnings(*language)) == Messages{"2:9 dead-token", "2:12 dead-token"});
  CHECK(dead(parser("directive: H B;")).empty());
}

TEST_CASE("ANTLR 3: actions that skip, and fragments in rules") {
  const auto three = [](const std::string& rules) { return load("grammar T;\n" + rules, "T.g"); };
  CHECK(dead(three("s: WS A; WS: ' ' { $channel = HIDDEN; }; A: 'a' ('b' { skip(); })?;")) ==
        Messages{"`WS` never reaches the parser: it goes to a hidden channel"});
  CHECK(dead(three("s: D E; fragment D: '0'..'9'; fragment E: ; N: D ('e' { $type = E; })?;")) ==
        Messages{"`D` never reaches the parser: it is a fragment, and no action gives a token its type"});
}

TEST_CASE("Lark: a terminal that one of a higher rank always takes the start of") {
  const std::string sum = "start: (N | REAL)+\nN.2: /[0-9]/\nREAL: /[0-9]+\\./";
  CHECK(dead(lark_with("basic", sum)) == Messages{"`REAL` can never match: `N` takes all its texts, such as `1.`"});
  CHECK(fixed(lark_with("basic", sum)) == "start: (N | REAL)+\nN.2: /[0-9]/\nREAL.3: /[0-9]+\\./");
  CHECK(dead(lark_with("dynamic", sum)).empty());
  CHECK(dead(load(sum, "t.lark")) == Messages{"note: `REAL` can never match: `N` takes all its texts, such as `1.`"});
}

TEST_CASE("Lark: a keyword lives at the name's priority, and not below it") {
  CHECK(dead(lark_with("basic", "start: IF NAME\nIF: \"if\"\nNAME: /[a-z]+/")).empty());
  CHECK(fixed(lark_with("basic", "start: IF NAME\nIF.1 : \"if\"\nNAME.2: /[a-z]+/")) ==
        "start: IF NAME\nIF.2 : \"if\"\nNAME.2: /[a-z]+/");
}

TEST_CASE("Lark: under `contextual` a terminal is dead only if it loses in every state") {
  const std::string twins = "A: /[a-z]+/\nB: /[a-z]+/";
  CHECK(dead(lark_with("basic", "start: A \"=\" B\n" + twins)).size() == 1);
  CHECK(dead(lark_with("contextual", "start: A \"=\" B\n" + twins)).empty());
  CHECK(dead(lark_with("contextual", "start: B | A \"(\"\n" + twins)).size() == 1);
  CHECK(fixed(lark_with("contextual", "start: B | A \"(\"\n" + twins)) == "");
}

TEST_CASE("Lark: look-around hides only its own copy, and what is ignored reaches no rule") {
  CHECK(dead(lark_with("basic", "start: A B\nA.2: /a(?!b)/\nB: /a/")).empty());
  CHECK(dead(lark_with("basic", "start: A B\nA: /a(?!b)/\nB: /a(?!b)/")) ==
        Messages{"`B` can never match: `A` takes all its texts"});
  CHECK(dead(lark_with("contextual", "start: \"a\" GAP\nGAP: \" \"\n%ignore GAP")) ==
        Messages{"`GAP` never reaches the parser: it is ignored"});
}

TEST_CASE("no sentence may use a terminal that is skipped or hidden") {
  CHECK(unusable(combined("tokens { MADE } s: .; WS: ' ' -> skip; A: [ab]; B: 'b';")) == Messages{"WS", "B"});
  CHECK(unusable(combined("s: . A; WS: ' ' -> skip; A: 'a' { call(); } -> skip;")) == Messages{"WS"});
}

/// The terminals that some text starts with are exactly those without a warning.
void check_against_all_texts(const std::shared_ptr<const Language>& language, size_t& dead_count) {
  static const std::vector<std::string> kTexts = all_texts({"a", "b", "c"}, 4);
  std::set<SymbolId> alive;
  for (const std::string& text : kTexts) {
    const auto stream = std::get<TokenStream>(language->lexer().read(text, language->grammar().start, {}));
    if (!stream.tokens.empty()) alive.insert(stream.tokens[0].terminal);
  }
  const std::vector<SymbolId> hidden = unusable_terminals(*language);
  dead_count += hidden.size();
  for (SymbolId terminal = 1; terminal < language->grammar().terminal_count(); ++terminal) {
    if (alive.contains(terminal) == std::ranges::binary_search(hidden, terminal)) {
      FAIL(std::string(language->file().text()), "\n", language->grammar().symbol(terminal).name);
    }
  }
}

TEST_CASE("random tokens are called dead just when no text gives them") {
  std::mt19937 random(3);
  size_t dead_count = 0;
  for (int round = 0; round < 150; ++round) {
    std::string antlr = "s: A | B | C | D;";
    std::string lark = "start: A | B | C | D";
    for (const char name : {'A', 'B', 'C', 'D'}) {
      antlr +=
          fmt::format("\n{}: {};", name, random_definition({{"'a'", "'b'", "[ab]", "~'a'"}, {"+", "+?"}}, random, 1));
      const std::string body =
          random_definition({{"\"a\"", "\"b\"", "\"ab\"", "/[ab]/", "/[^a]/", "/a|ab/"}, {"+"}}, random, 1);
      lark += fmt::format("\n{}{}: {}", name, random() % 4 == 0 ? ".2" : "", body);
    }
    check_against_all_texts(combined(antlr), dead_count);
    check_against_all_texts(lark_with("basic", lark), dead_count);
  }
  CHECK(dead_count > 200);
}

}  // namespace
}  // namespace earley::testing
