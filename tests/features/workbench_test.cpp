#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "protocol/uri.h"
#include "server/native/disk.h"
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

TEST_CASE("the comparison with the saved file covers all of a grammar's files, from any of them") {
  const std::map<std::string, std::string> files{
      {"P.g4", "parser grammar P;\noptions { tokenVocab = L; }\ns: N EOF;\n"},
      {"L.g4", "lexer grammar L;\nimport Digits;\nN: D;\n"},
      {"Digits.g4", "lexer grammar Digits;\nfragment D: [0-8];\n"}};
  for (const std::string asked_from : {"P.g4", "L.g4", "Digits.g4"}) {
    CAPTURE(asked_from);
    TestClient client;
    for (const auto& [name, saved] : files) client.write_file(name, saved);
    client.open("Digits.g4", files.at("Digits.g4"));
    client.open(asked_from, files.at(asked_from));
    client.replace("Digits.g4", "0-8", "a-z");
    client.command("earley.compareWithSaved", {{"uri", client.uri(asked_from)}});
    const std::string shown = client.shown_text();
    CAPTURE(shown);
    CHECK(shown.find("Only the saved file accepts") != std::string::npos);
    CHECK(shown.find("Proved") == std::string::npos);
    CHECK(shown.starts_with("In P.g4:") == (asked_from != "P.g4"));
  }
}

TEST_CASE("a module with rules is compared by itself and in each grammar that imports it") {
  TestClient client;
  client.write_file("main.lark", "%import .part.item\nstart: item \"!\"\n");
  client.write_file("broken.lark", "%import .part.item\nstart: item (\n");
  client.open("part.lark", "item: \"a\"\n");
  client.save("part.lark");
  client.replace("part.lark", "\"a\"", "\"a\" | \"b\"");
  client.command("earley.compareWithSaved", {{"uri", client.uri("part.lark")}});
  const std::string shown = client.shown_text();
  CAPTURE(shown);
  CHECK(shown.starts_with("In part.lark:\n\nOnly the edited text accepts:\n  b\n"));
  CHECK(shown.find("In broken.lark:\n\nNot compared.") != std::string::npos);
  CHECK(shown.find("In main.lark:\n\nOnly the edited text accepts:\n  b!\n") != std::string::npos);
}

TEST_CASE("a result's file is read-only, and outlasts the session if it is written to all the same") {
  std::filesystem::path path;
  {
    TestClient client;
    client.open("a.g", "S -> a b\n");
    client.command("earley.showNormalForm", {{"uri", client.uri("a.g")}});
    path = lsp::path_of_uri(client.next("window/showDocument")["uri"].get<std::string>());
    CHECK(std::filesystem::status(path).permissions() == std::filesystem::perms::owner_read);
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    std::ofstream(path, std::ios::app) << "S -> mine\n";
  }
  REQUIRE(std::filesystem::exists(path));
  CHECK(read_file(path).file->text().ends_with("mine\n"));
  std::filesystem::remove_all(path.parent_path().parent_path());
}

TEST_CASE("a client that can show a text gets it, and no file is written") {
  TestClient client({.capabilities = {{"experimental", {{"earleyShowText", true}}}}});
  client.open("a.g", "S -> a\n");
  client.command("earley.showNormalForm", {{"uri", client.uri("a.g")}});
  CHECK(client.next("earley/showText") == Json{{"name", "normal-form.bnf"}, {"text", "S -> 'a'\n"}, {"line", 0}});
  CHECK(client.take("window/showMessage").empty());
}

TEST_CASE("source actions open the normal form, sentences and a diagram") {
  TestClient client;
  client.open("a.g", "S -> a b\n");
  Json params = client.document("a.g");
  params["range"] = client.range("a.g", "b");
  params["context"] = {{"diagnostics", Json::array()}, {"only", {"source"}}};
  const Json actions = client.request("textDocument/codeAction", params);
  REQUIRE(actions.size() == 5);
  run_command(client, actions[1]["command"]);
  CHECK(client.shown_text() == "S -> T_a T_b\nT_a -> 'a'\nT_b -> 'b'\n");
  run_command(client, actions[2]["command"]);
  CHECK(client.shown_text().find("\n  a b\n") != std::string::npos);
  run_command(client, actions[3]["command"]);
  CHECK(client.shown_text() == "S\n\n├── a ── b ──┤\n");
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
