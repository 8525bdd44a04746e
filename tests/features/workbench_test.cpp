#include <doctest/doctest.h>

#include "tests/client/test_client.h"

using namespace earley;
using namespace earley::testing;

namespace {

std::string hover_text(TestClient& client, const std::string& name, std::string_view needle) {
  return client.request("textDocument/hover", client.at(name, needle))["contents"]["value"];
}

void run_command(TestClient& client, const Json& command) {
  client.command(command["command"].get<std::string>(), command["arguments"][0]);
}

}  // namespace

TEST_CASE("a rejected sample's lens opens its chart at the set that failed") {
  TestClient client;
  client.open("sum.g", "# @sample n + + n\nE -> E + n | n\n");
  const Json command = client.request("textDocument/codeLens", client.document("sum.g"))[0]["command"];
  run_command(client, command);
  CHECK(client.next("window/showDocument")["selection"]["start"]["line"] == 10);
  run_command(client, command);
  const SourceFile shown("chart.txt", client.shown_text());
  CHECK(shown.line(10).in(shown.text()) == "Set 2, after `+`: 1 item");
}

TEST_CASE("the edited text is compared with the saved file") {
  TestClient client;
  client.open("sum.g", "E -> E + n | n\n");
  const Json argument{{"uri", client.uri("sum.g")}};
  CHECK_THROWS_AS(client.command("earley.compareWithSaved", argument), lsp::Error);
  client.save("sum.g");
  client.replace("sum.g", "| n", "| n | - n");
  client.command("earley.compareWithSaved", argument);
  CHECK(client.shown_text().starts_with("Only the edited text accepts:\n  - n\n"));
}

TEST_CASE("source actions open the normal form and sentences") {
  TestClient client;
  client.open("a.g", "S -> a b\n");
  Json params = client.document("a.g");
  params["range"] = client.range("a.g", "b");
  params["context"] = {{"diagnostics", Json::array()}, {"only", {"source"}}};
  const Json actions = client.request("textDocument/codeAction", params);
  REQUIRE(actions.size() == 3);
  run_command(client, actions[1]["command"]);
  CHECK(client.shown_text() == "S -> T_a T_b\nT_a -> 'a'\nT_b -> 'b'\n");
  run_command(client, actions[2]["command"]);
  CHECK(client.shown_text().find("\n  a b\n") != std::string::npos);
}

TEST_CASE("the hover lists weighted readings best first") {
  TestClient client;
  client.open("a.pcfg", "# @sample x\nS -> A [0.25] | B [0.75]\nA -> 'x' [1.0]\nB -> 'x' [1.0]\n");
  const std::string hover = hover_text(client, "a.pcfg", "@sample");
  REQUIRE(hover.find("probability 0.25 (25%)") != std::string::npos);
  CHECK(hover.find("probability 0.75 (75%)") < hover.find("probability 0.25 (25%)"));
}

TEST_CASE("the hover marks the reading that the grammar's tool chooses") {
  TestClient client;
  client.open("a.lark", "// @sample x\nstart: a | b\na: \"x\"\nb.2: \"x\"\n");
  CHECK(hover_text(client, "a.lark", "@sample").find("1. [b x]    chosen by priority") != std::string::npos);
}
