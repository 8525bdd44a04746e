#include <doctest/doctest.h>

#include <algorithm>

#include "tests/server/probes.h"

namespace earley::testing {
namespace {

constexpr std::string_view kImporter = "%import .words.WORD\n// @sample hello\nstart: WORD\n";

/// They take all the steps that a file's samples may.
std::string slow_samples() {
  const std::string sample = "# @sample " + std::string(20'000, 'a') + "\n";
  return sample + sample + sample;
}

Json next_progress(TestClient& client, std::string_view kind) {
  while (true) {
    Json progress = client.next("$/progress");
    if (progress["value"]["kind"] == kind) return progress;
  }
}

Json last_status(TestClient& client) {
  client.wait_for_idle();
  return client.take("earley/status").back();
}

}  // namespace

TEST_CASE("after a burst of edits, versions never go back and the last one is published") {
  TestClient client;
  client.open("a.g", "# @sample a\nS -> 'a'\n");
  for (int count = 0; count < 100; ++count) client.replace("a.g", "@sample a", "@sample aa");
  CHECK(codes_in(client, "a.g") == Codes{"rejected-sample"});
  std::vector<int> versions;
  for (const Json& published : client.take("textDocument/publishDiagnostics")) versions.push_back(published["version"]);
  CHECK(std::ranges::is_sorted(versions));
  CHECK(versions.back() == 101);
}

TEST_CASE("closing a document clears its diagnostics for good") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("a.g", "# @sample b\nS -> S S | 'a'\n");
  client.close("a.g");
  CHECK(client.diagnostics("a.g").empty());
}

TEST_CASE("a slow sample delays neither the other diagnostics nor other requests, and an edit stops it") {
  TestClient client;
  client.open("slow.g", slow_samples() + "S -> S S S | S S | 'a' | missing\n");
  const Json lenses = client.start("textDocument/codeLens", client.document("slow.g"));
  const Json first = client.next("textDocument/publishDiagnostics")["diagnostics"];
  REQUIRE(first.size() == 1);
  CHECK(first[0]["code"] == "undefined-symbol");
  client.replace("slow.g", slow_samples(), "# @sample a\n");
  const Json reply = client.reply_to(lenses);
  CHECK((reply.contains("result") || reply["error"]["code"] == lsp::ErrorCode::ContentModified));
  CHECK(codes_in(client, "slow.g") == Codes{"undefined-symbol"});
}

TEST_CASE("requests and edits never wait behind a search, whose progress can be cancelled") {
  TestClient client;
  client.open("hard.g", std::string(kUndecidedGrammar));
  client.command("earley.searchLonger", {{"uri", client.uri("hard.g")}, {"budget", 3600}});
  const Json token = next_progress(client, "begin")["token"];
  CHECK(client.next("window/workDoneProgress/create")["token"] == token);

  client.replace("hard.g", "S ->", "# @sample c\nS ->");
  Json status;
  while (status["version"] != 2) status = client.next("earley/status");
  CHECK(status["searching"] == true);
  CHECK(status["failedSamples"] == 1);
  CHECK(client.request("textDocument/hover", client.at("hard.g", "S ->")).contains("contents"));

  client.notify("window/workDoneProgress/cancel", {{"token", token}});
  CHECK(next_progress(client, "end")["token"] == token);
  CHECK(last_status(client)["searching"] == false);
}

TEST_CASE("findings appear while the search goes on, and outlast its being stopped") {
  TestClient client({.settings = {{"budget", 3600}}});
  client.open("hard.g", std::string(kUndecidedGrammar) + "E -> E + E | n\n");
  Json published;
  while (published.dump().find("ambiguous-rule") == std::string::npos)
    published = client.next("textDocument/publishDiagnostics");
  client.command("earley.stopSearch", {{"uri", client.uri("hard.g")}});
  CHECK(std::ranges::count(codes_in(client, "hard.g"), "ambiguous-rule") == 1);
}

TEST_CASE("a long search holds up no other document's verdict, and a save replaces it") {
  TestClient client({.settings = {{"budget", 0.02}}});
  client.open("hard.g", std::string(kUndecidedGrammar));
  client.command("earley.searchLonger", {{"uri", client.uri("hard.g")}, {"budget", 3600}});
  client.open("easy.g", "E -> E + E | n\n");
  Json status;
  while (status["verdict"] != "ambiguous") status = client.next("earley/status");
  CHECK(status["uri"] == client.uri("easy.g"));
  client.save("hard.g");
  CHECK(last_status(client)["searching"] == false);
}

TEST_CASE("a client gets no request that it has not said it supports") {
  TestClient client({.capabilities = Json::object()});
  client.open("a.g", "E -> E + E | n\n");
  client.command("earley.searchLonger", {{"uri", client.uri("a.g")}});
  CHECK(codes_in(client, "a.g") == Codes{"ambiguous-rule"});
  for (const char* method :
       {"window/workDoneProgress/create", "$/progress", "workspace/codeLens/refresh", "client/registerCapability"}) {
    CHECK(client.take(method).empty());
  }
}

TEST_CASE("an unsaved edit to an imported file updates its importers, until it is closed") {
  TestClient client;
  client.write_file("words.lark", "WORD: /[a-z]+/\n");
  client.open("main.lark", std::string(kImporter));
  client.open("words.lark", "WORD: /[a-z]+/\n");
  CHECK(codes_in(client, "main.lark").empty());
  client.take("workspace/codeLens/refresh");
  client.replace("words.lark", "a-z", "0-9");
  CHECK(codes_in(client, "main.lark") == Codes{"rejected-sample"});
  CHECK_FALSE(client.take("workspace/codeLens/refresh").empty());
  client.close("words.lark");
  CHECK(codes_in(client, "main.lark").empty());
}

TEST_CASE("an import that is opened before its importer has been read is not missed") {
  TestClient client;
  client.open("main.lark", std::string(kImporter));
  client.open("words.lark", "WORD: /[a-z]+/\n");
  CHECK(codes_in(client, "main.lark").empty());
}

TEST_CASE("a change on disk is seen when the client reports it, or else on save") {
  TestClient client;
  client.open("main.lark", std::string(kImporter));
  CHECK_FALSE(codes_in(client, "main.lark").empty());
  client.write_file("words.lark", "WORD: /[a-z]+/\n");
  client.notify("workspace/didChangeWatchedFiles",
                {{"changes", Json::array({{{"uri", client.uri("words.lark")}, {"type", 1}}})}});
  CHECK(codes_in(client, "main.lark").empty());
  client.write_file("words.lark", "WORD: /[0-9]+/\n");
  client.save("main.lark");
  CHECK(codes_in(client, "main.lark") == Codes{"rejected-sample"});
}

TEST_CASE("a sample file that is made or changed on disk is parsed again") {
  TestClient client;
  const auto codes_after_writing = [&](const std::string& name, std::string_view text) {
    client.write_file(name, text);
    client.notify("workspace/didChangeWatchedFiles", {{"changes", Json::array({{{"uri", client.uri(name)}}})}});
    return codes_in(client, "grammars/a.g");
  };
  client.write_file("grammars/a.g", "");
  client.write_file("inputs/one.txt", "a");
  client.open("grammars/a.g", "# @sample(file=../inputs/**/*.txt)\nS -> a\n");
  CHECK(codes_in(client, "grammars/a.g").empty());
  CHECK(client.take("client/registerCapability").back().dump().find(R"("globPattern":"**/*")") != std::string::npos);
  CHECK(codes_after_writing("inputs/more/two.txt", "b") == Codes{"rejected-sample"});
  CHECK(codes_after_writing("inputs/more/two.txt", "a").empty());
  client.take("earley/status");
  codes_after_writing("inputs/one.log", "b");
  codes_after_writing("other.txt", "b");
  CHECK(client.take("earley/status").empty());
}

TEST_CASE("saving an imported file searches its importers again") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("part.lark", "item: \"a\"\n");
  client.open("main.lark", "%import .part.item\nstart: item+\n");
  CHECK(codes_in(client, "main.lark").empty());
  client.replace("part.lark", "\"a\"", "\"a\"+");
  client.save("part.lark");
  CHECK(codes_in(client, "main.lark") == Codes{"ambiguous-rule"});
}

TEST_CASE("files that import each other come to rest") {
  TestClient client;
  client.open("a.lark", "%import .b.y\nx: \"x\" y?\n");
  client.open("b.lark", "%import .a.x\ny: \"y\" x?\n");
  client.replace("a.lark", "\"x\"", "\"z\"");
  CHECK(client.diagnostics("a.lark").at(0)["severity"] == 1);
}

TEST_CASE("imports stay inside the workspace folders") {
  TestClient client({.initialize = false});
  client.write_file("words.lark", "WORD: /[a-z]+/\n");
  client.write_file("inner/main.lark", "");
  client.request("initialize", {{"rootUri", client.uri("inner")}, {"initializationOptions", {{"budget", 0}}}});
  std::filesystem::create_symlink("../words.lark", client.path("inner/words.lark"));
  client.open("inner/main.lark", std::string(kImporter));
  CHECK(client.diagnostics("inner/main.lark").dump().find("outside the workspace") != std::string::npos);
  client.notify("workspace/didChangeWorkspaceFolders",
                {{"event", {{"added", Json::array({{{"uri", client.uri("")}}})}}}});
  CHECK(codes_in(client, "inner/main.lark").empty());
}

TEST_CASE("a half-typed file keeps its notation until it is saved") {
  const std::string half_typed = "start: item+ other\nitem: other\nother: start? undefined\n";
  TestClient client;
  client.open("a.g", half_typed);
  REQUIRE(last_status(client)["notation"] == "bnf");
  client.replace("a.g", "undefined", "\"a\"");
  CHECK(last_status(client)["notation"] == "lark");
  client.replace("a.g", "\"a\"", "undefined");
  CHECK(last_status(client)["notation"] == "lark");
  client.save("a.g");
  CHECK(last_status(client)["notation"] == "bnf");
}

TEST_CASE("the analyses of old texts are freed") {
  static std::vector<std::weak_ptr<const Language>> languages;
  static std::mutex mutex;
  SessionOptions session;
  session.handlers.request(
      "probe/remember", +[](const Context& context, const lsp::TextDocumentParams& params) {
        const std::lock_guard lock(mutex);
        languages.push_back(context.document(params.textDocument.uri).state().snapshot->language());
      });
  TestClient client({.settings = {{"budget", 0.01}}, .session = session});
  client.open("words.lark", "WORD: /[a-z]+/\n");
  client.open("main.lark", std::string(kImporter));
  for (int count = 0; count < 100; ++count) {
    client.replace(count % 2 == 0 ? "words.lark" : "main.lark", ":", ": ");
    if (count % 5 == 0) client.save("main.lark");
    client.request("probe/remember", client.document("main.lark"));
    client.wait_for_idle();
  }
  const std::lock_guard lock(mutex);
  // Beside the present one and the one last searched, each worker may not have let go of its job yet.
  CHECK(std::ranges::count_if(languages, [](const auto& language) { return !language.expired(); }) < 20);
}

TEST_CASE("a change of settings takes effect at once") {
  TestClient client;
  client.open("a.lark", "start: start start | \"a\"\n");
  CHECK(last_status(client)["verdict"] == "unknown");
  client.notify("workspace/didChangeConfiguration",
                {{"settings", {{"earley", {{"budget", 0.1}, {"lexer", "basic"}}}}}});
  const Json status = last_status(client);
  CHECK(status["verdict"] == "ambiguous");
  CHECK(status["lexer"] == "basic");
}

}  // namespace earley::testing
