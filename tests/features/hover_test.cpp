#include <doctest/doctest.h>

#include <algorithm>

#include "tests/client/test_client.h"

namespace earley::testing {
namespace {

constexpr std::string_view kHoveredSums =
    "// @sample 1 + 2 + 3\n"
    "// @sample 45\n"
    "// @reject 6 6\n"
    "\n"
    "start: sum\n"
    "sum: sum \"+\" sum | NUMBER\n"
    "NUMBER: /[0-9]+/\n"
    "%ignore \" \"\n";

std::string hover_text(std::string_view grammar, std::string_view needle, ClientOptions options = {},
                       const std::string& name = "a.lark") {
  options.settings.emplace("budget", 0.1);
  TestClient client(std::move(options));
  client.open(name, std::string(grammar));
  client.wait_for_idle();
  const Json hover = client.request("textDocument/hover", client.at(name, needle));
  return hover.is_null() ? "none" : hover["contents"]["value"].get<std::string>();
}

bool has_part(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

}  // namespace

TEST_CASE("a sample's hover has the count, the readings and the trees") {
  CHECK(hover_text(kHoveredSums, "@sample 1") == R"(**2 parses** from `start` · contextual lexer

```text
1. (1 + 2) + 3    sum → sum "+" sum
2. 1 + (2 + 3)    sum → sum "+" sum

1. sum             2. sum
   ├─ sum ◂           ├─ sum: 1
   │  ├─ sum: 1       ├─ +
   │  ├─ +            └─ sum ◂
   │  └─ sum: 2          ├─ sum: 2
   ├─ +                  ├─ +
   └─ sum: 3             └─ sum: 3
```
)");
}

TEST_CASE("a word of a sample has its token and the rules above it, and the hover is for that word") {
  TestClient client;
  client.open("a.lark", std::string(kHoveredSums));
  const Json hover = client.request("textDocument/hover", client.at("a.lark", "5\n"));
  CHECK(has_part(hover["contents"]["value"].get<std::string>(), "`45` is the token `NUMBER` in `sum` ‹ `start`\n"));
  CHECK(client.text_in("a.lark", hover["range"]) == "45");
}

TEST_CASE("a rejection says what was expected") {
  const std::string text = hover_text(kHoveredSums, "@reject");
  CHECK(text.starts_with("**rejected** by `start`, as expected"));
  CHECK(has_part(text, "Unexpected `6`"));
}

TEST_CASE("a sample that fails says so once") {
  const std::string_view grammar = "// @sample ab\nstart: \"a\"\n";
  CHECK_FALSE(has_part(hover_text(grammar, "b\n"), "rejected"));
  CHECK(has_part(hover_text(grammar, "b\n"), "rejects this sample"));
  Json capabilities = full_capabilities();
  capabilities["experimental"]["earleyDiagnosticsInHover"] = true;
  CHECK_FALSE(has_part(hover_text(grammar, "b\n", {.capabilities = capabilities}), "reject"));
  CHECK(has_part(hover_text(grammar, "@sample", {.capabilities = capabilities}), "rejects this sample"));
}

TEST_CASE("a rule's hover has its verdict, its witness and its facts, as plain text too") {
  CHECK(hover_text(kHoveredSums, "sum:", {.capabilities = Json::object()}) == R"(sum · ambiguous: missing associativity

`sum "+" sum` can group to the left or to the right.

1. (1 + 2) + 3    sum → sum "+" sum
2. 1 + (2 + 3)    sum → sum "+" sum

├━━┯━━ sum ━━━━ "+" ━━━ sum ━━━┯━━┤
   │  ① 1 + 2          ① 3     │
   │  ② 1              ② 2 + 3 │
   ╰─ NUMBER ──────────────────╯

witness          1 + 2 + 3
left-recursive   sum ⇒ sum "+" sum
right-recursive  sum ⇒ sum "+" sum
shortest         1
FIRST            NUMBER
FOLLOW           EOF "+"

1. sum             2. sum
   ├─ sum ◂           ├─ sum: 1
   │  ├─ sum: 1       ├─ +
   │  ├─ +            └─ sum ◂
   │  └─ sum: 2          ├─ sum: 2
   ├─ +                  ├─ +
   └─ sum: 3             └─ sum: 3

reachable           start ⇒ sum
productive          sum ⇒ NUMBER
starts with NUMBER  sum ⇒ NUMBER
followed by EOF     start ⇒ sum
followed by "+"     sum ⇒* sum "+" sum
)");
}

TEST_CASE("an heir links to its source, and a use shows the definition") {
  CHECK(has_part(hover_text(kHoveredSums, "start"), "a.lark#L6>)"));
  CHECK(
      has_part(hover_text(kHoveredSums, "start", {.capabilities = Json::object()}), "ambiguous through sum (line 6)"));
  CHECK(has_part(hover_text(kHoveredSums, "sum\n"), "sum \"+\" sum | NUMBER\n"));
  CHECK(has_part(hover_text(kHoveredSums, "NUMBER\n"), "/[0-9]+/"));
  CHECK(hover_text(kHoveredSums, "%ignore") == "none");
}

TEST_CASE("a proof is named, and an unknown verdict has its reason") {
  CHECK(has_part(hover_text("start: \"a\"*\n", "start"), "**unambiguous** · proof: LALR(1)"));
  CHECK(
      has_part(hover_text("start: \"a\"*\n", "start", {.settings = {{"budget", 0}}}), "unknown**: the budget is zero"));
}

TEST_CASE("a client that asks for pictures gets the trees as one") {
  const std::string text = hover_text(kHoveredSums, "@sample 1", {.settings = {{"pictures", true}}});
  CHECK(has_part(text, "(data:image/svg+xml;base64,PHN2Zy"));
  CHECK_FALSE(has_part(text, "└─"));
}

TEST_CASE("a hover stays short at 10^30 parses, and for a sentence of 2^80 tokens") {
  std::string sum = "n";
  for (int count = 0; count < 56; ++count) sum += "+n";
  const std::string text = hover_text("# @sample " + sum + "\nE -> E + E | n\n", "@sample", {}, "a.g");
  CHECK(has_part(text.substr(0, text.find('\n')), "10^30"));
  CHECK(std::ranges::count(text, '\n') < 40);

  std::string doubling;
  for (int rule = 0; rule < 80; ++rule) {
    const std::string next = " R" + std::to_string(rule + 1);
    doubling.append("R").append(std::to_string(rule)).append(" ->").append(next).append(next).append("\n");
  }
  CHECK(has_part(hover_text(doubling + "R80 -> a\n", "R0", {}, "a.g"), "over 10^18 tokens"));
}

TEST_CASE("a name that looks like Markdown stays text") {
  const std::string text = hover_text("<![x](y) `z`> ::= \"a\"\n", "![x]", {}, "a.bnf");
  CHECK(text.starts_with("`` ![x](y) `z` ``"));
}

}  // namespace earley::testing
