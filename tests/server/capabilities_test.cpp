// The server sends only what the client has announced.
#include <doctest/doctest.h>

#include <set>

#include "protocol/rpc.h"
#include "tests/server/probes.h"

namespace earley::testing {
namespace {

constexpr std::string_view kManyKinds =
    "grammar G;\n// @sample a\n// @sample a\ns: e EOF # whole;\ne: e e\n | A\n | trem;\nterm: A;\nA: 'a';\n";

Json text_capability(const char* feature, const Json& value) { return {{"textDocument", {{feature, value}}}}; }

Json actions_at(TestClient& client, std::string_view needle) {
  Json params = client.document("G.g4");
  params["range"] = client.range("G.g4", needle);
  params["context"] = {{"diagnostics", Json::array()}};
  return client.request("textDocument/codeAction", params);
}

std::set<std::string> diagnostic_keys(const Json& capabilities) {
  TestClient client({.capabilities = capabilities});
  client.open("a.g", "# @sample a a a\nS -> S S | a\nT -> b\n");
  client.wait_for_idle();
  const Json published = client.take("textDocument/publishDiagnostics").back();
  std::set<std::string> keys;
  if (published.contains("version")) keys.insert("version");
  for (const Json& diagnostic : published["diagnostics"]) {
    for (const char* key : {"tags", "relatedInformation"}) {
      if (diagnostic.contains(key)) keys.insert(key);
    }
  }
  return keys;
}

TEST_CASE("diagnostics have a version, tags and related places only on request") {
  CHECK(diagnostic_keys(full_capabilities()) == std::set<std::string>{"relatedInformation", "tags", "version"});
  CHECK(diagnostic_keys(Json::object()).empty());
  CHECK(diagnostic_keys(text_capability("publishDiagnostics", {{"tagSupport", {{"valueSet", {2}}}}})).empty());
}

TEST_CASE("a plain client gets plain providers, and only the kinds of LSP's first version") {
  TestClient client({.capabilities = text_capability("documentSymbol", {{"hierarchicalDocumentSymbolSupport", true}})});
  CHECK(client.server_capabilities()["renameProvider"] == true);
  CHECK(client.server_capabilities()["codeActionProvider"] == true);
  client.open("G.g4", std::string(kManyKinds));
  const Json items = client.request("textDocument/completion", client.at("G.g4", "A\n"))["items"];
  CHECK(items.size() > 3);
  for (const Json& item : items) CHECK(item["kind"] <= 18);
  CHECK(client.request("textDocument/documentSymbol", client.document("G.g4")).at(0).at("children").at(0).at("kind") <=
        18);
}

TEST_CASE("a client with no code actions gets commands, which apply their edits through it") {
  TestClient client({.capabilities = {{"workspace", {{"applyEdit", true}}}}});
  client.open("G.g4", std::string(kManyKinds));
  const Json command = actions_at(client, "trem").at(0);
  CHECK(command["command"] == "earley.applyEdit");
  client.request("workspace/executeCommand", command);
  client.apply("G.g4", client.next("workspace/applyEdit")["edit"]["changes"][client.uri("G.g4")]);
  CHECK(client.text("G.g4").find("| term;") != std::string::npos);

  TestClient without_edits({.capabilities = Json::object()});
  without_edits.open("G.g4", std::string(kManyKinds));
  CHECK(actions_at(without_edits, "trem").empty());
}

TEST_CASE("a code action has only the fields that the client knows") {
  TestClient client({.capabilities = text_capability("codeAction", {{"codeActionLiteralSupport", Json::object()},
                                                                    {"resolveSupport", {{"properties", {"edit"}}}}})});
  client.open("G.g4", std::string(kManyKinds));
  const Json actions = actions_at(client, "trem");
  REQUIRE_FALSE(actions.empty());
  for (const Json& action : actions) {
    for (const char* key : {"isPreferred", "disabled", "data"}) CHECK_FALSE(action.contains(key));
  }
}

TEST_CASE("a hover has the format that the client prefers") {
  TestClient client(
      {.capabilities = text_capability("hover", {{"contentFormat", Json::array({"plaintext", "markdown"})}})});
  client.open("G.g4", std::string(kManyKinds));
  CHECK(client.request("textDocument/hover", client.at("G.g4", "term"))["contents"]["kind"] == "plaintext");
}

TEST_CASE("folds keep to the client's kinds and limit") {
  TestClient client({.capabilities = text_capability(
                         "foldingRange", {{"rangeLimit", 1}, {"foldingRangeKind", {{"valueSet", {"region"}}}}})});
  client.open("G.g4", std::string(kManyKinds));
  CHECK(client.request("textDocument/foldingRange", client.document("G.g4")) ==
        Json::array({{{"startLine", 1}, {"endLine", 2}}}));
}

TEST_CASE("semantic tokens have only the client's types and modifiers") {
  TestClient client({.capabilities = text_capability(
                         "semanticTokens", {{"tokenTypes", {"function"}}, {"tokenModifiers", Json::array()}})});
  client.open("a.g", "# @sample a\nS -> 'a' S | 'a'\n");
  CHECK(client.request("textDocument/semanticTokens/full", client.document("a.g"))["data"] ==
        Json{1, 0, 1, 0, 0, 0, 9, 1, 0, 0});
}

TEST_CASE("a client that refuses a progress token hears no progress") {
  TestClient client({.capabilities = {{"window", {{"workDoneProgress", true}}}}});
  client.open("hard.g", std::string(kUndecidedGrammar));
  client.wait_for_idle();
  const auto send = [&](const std::string& body) { client.wire().send_bytes(lsp::framed(body)); };
  const auto command = [&](int id, std::string_view name) {
    const Json argument{{"uri", client.uri("hard.g")}, {"budget", 3600}};
    send(lsp::encode_request(id, "workspace/executeCommand",
                             lsp::json_text(Json{{"command", name}, {"arguments", Json::array({argument})}})));
  };
  command(1, "earley.searchLonger");
  for (Json message; message["id"] != "idle";) {
    message = client.wire().receive().value();
    CHECK(message["method"] != "$/progress");
    if (message["method"] != "window/workDoneProgress/create") continue;
    send(lsp::encode_error(message["id"], lsp::Error(lsp::ErrorCode::InternalError, "no")));
    command(2, "earley.stopSearch");
    send(lsp::encode_request("idle", "earley/idle"));
  }
}

TEST_CASE("a client that cannot show a document is told where the result is") {
  TestClient client({.capabilities = Json::object()});
  client.open("a.g", "S -> a\n");
  client.command("earley.showSentences", {{"uri", client.uri("a.g")}});
  CHECK(client.next("window/showMessage")["message"].get<std::string>().starts_with("Written to /"));
  CHECK(client.take("window/showDocument").empty());
}

}  // namespace
}  // namespace earley::testing
