#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/client/test_client.h"

namespace earley::testing {
namespace {

/// "line title -> command" for each, with lines from 1. earley.showRule is left out.
std::string lenses_in(TestClient& client, const std::string& name) {
  client.wait_for_idle();
  std::string lines;
  for (const Json& lens : client.request("textDocument/codeLens", client.document(name))) {
    const std::string command = lens["command"]["command"];
    lines +=
        fmt::format("{} {}{}\n", lens["range"]["start"]["line"].get<int>() + 1,
                    lens["command"]["title"].get<std::string>(), command == "earley.showRule" ? "" : " -> " + command);
  }
  return lines;
}

std::string lenses_for(const std::string& name, std::string grammar, Json settings = {{"budget", 0.1}}) {
  TestClient client({.settings = std::move(settings)});
  client.open(name, std::move(grammar));
  return lenses_in(client, name);
}

}  // namespace

TEST_CASE("a rule has a lens where it is nullable, recursive or ambiguous") {
  CHECK(lenses_for("a.g", "S -> E L P\nE -> E + E | n\nL -> x L | ε\nP -> p\n") ==
        "1 ambiguous through E -> earley.showForest\n"
        "2 ambiguous: missing associativity · left- and right-recursive -> earley.showForest\n"
        "3 nullable · right-recursive\n");
  CHECK(lenses_for("a.g", "# @ambiguous\nS -> S | a\n") ==
        "2 ambiguous on purpose · left- and right-recursive · cyclic -> earley.showForest\n");
}

TEST_CASE("the start symbol has the grammar's verdict") {
  CHECK(lenses_for("a.g", "S -> a\n") == "1 grammar: unambiguous\n");
  CHECK(lenses_for("a.y", "%left '+'\n%%\ns: e;\ne: e '+' e | 'n';\n")
            .starts_with("3 grammar: resolved by precedence\n"));
  CHECK(lenses_for("a.lark", "// @lexer dynamic\nstart: NAME | \"if\"\nNAME: /[a-z]+/\n") ==
        "2 grammar: ambiguous tokens -> earley.showForest\n");
}

TEST_CASE("a proof outlasts an edit that leaves its rules alone, and no other") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("a.g", "S -> A b\nA -> a\n");
  client.replace("a.g", "S ->", "# Note\nS ->");
  CHECK(lenses_in(client, "a.g") == "2 grammar: unambiguous\n");
  client.replace("a.g", "A -> a", "A -> a | a");
  CHECK(lenses_in(client, "a.g") == "2 grammar: changed · search now -> earley.searchLonger\n");
  const Json command = client.request("textDocument/codeLens", client.document("a.g"))[0]["command"];
  client.request("workspace/executeCommand", command);
  CHECK(lenses_in(client, "a.g").starts_with("2 ambiguous through A"));
}

TEST_CASE("a proof does not outlast a terminal's getting a rule") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("a.g", "S -> A | b\n");
  client.replace("a.g", "b\n", "b\nA -> b\n");
  CHECK(lenses_in(client, "a.g").starts_with("1 grammar: changed"));
}

TEST_CASE("an heir stays ambiguous only while it reaches its source") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("a.g", "S -> print E\nE -> E + E | n\n");
  client.replace("a.g", "print", "show");
  CHECK(lenses_in(client, "a.g").starts_with("1 ambiguous through E"));
  client.replace("a.g", "show E", "show n");
  CHECK(lenses_in(client, "a.g").starts_with("1 grammar: changed"));
}

TEST_CASE("every lens has a command that shows something") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("a.g",
              "# @sample(from=X) a\n# @sample(file=none) \n# @sample b b\n# @sample a\n\nS -> a L\nL -> x L | ε\n");
  client.wait_for_idle();
  const Json lenses = client.request("textDocument/codeLens", client.document("a.g"));
  REQUIRE(lenses.size() == 6);
  std::string shown;
  for (const Json& lens : lenses) {
    client.request("workspace/executeCommand", lens["command"]);
    shown = client.shown_text();
    CHECK_FALSE(shown.empty());
  }
  CHECK(shown.starts_with("L · unambiguous"));
}

TEST_CASE("settings choose the lenses and their command") {
  const std::string grammar = "# @sample a a\n\nS -> S a | a\n";
  CHECK(lenses_for("a.g", grammar, {{"sampleLenses", false}}) == "3 left-recursive\n");
  CHECK(lenses_for("a.g", grammar, {{"ruleLenses", false}, {"forestCommand", "panel"}}) ==
        "1 1 parse · from S -> panel\n");
}

TEST_CASE("a lexer grammar has no verdict in its status, and a longer search says what is decided") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("L.g4", "lexer grammar L;\nA: 'a';\n");
  client.wait_for_idle();
  CHECK(client.take("earley/status").back()["text"].get<std::string>().starts_with("antlr · tokens only"));
  client.open("a.g", "S -> a\n");
  client.wait_for_idle();
  client.command("earley.searchLonger", {{"uri", client.uri("a.g")}});
  CHECK(client.next("window/showMessage")["message"] == "This grammar is already proved unambiguous.");
}

}  // namespace earley::testing
