// Documents that are no files, import folders, and changes on disk.
#include <doctest/doctest.h>

#include <filesystem>
#include <map>

#include "protocol/uri.h"
#include "tests/server/probes.h"

namespace earley::testing {
namespace {

constexpr std::string_view kSplitParser = "parser grammar P;\noptions { tokenVocab = L; }\n// @sample a\ns: A EOF;\n";

Json settled_status(TestClient& client) {
  client.wait_for_idle();
  return client.take("earley/status").back();
}

void report_change(TestClient& client, const std::string& name, int type) {
  client.notify("workspace/didChangeWatchedFiles",
                {{"changes", Json::array({{{"uri", client.uri(name)}, {"type", type}}})}});
}

TEST_CASE("an untitled document is read as the editor's language") {
  const std::string text = "start: item\nitem: other\n";
  for (const auto& [language, notation] :
       std::map<std::string, std::string>{{"lark", "lark"}, {"ebnf", "bnf"}, {"plaintext", "bnf"}}) {
    TestClient client;
    client.open("untitled:Untitled-1", text, language);
    client.replace("untitled:Untitled-1", "other", "another");
    CHECK(settled_status(client)["notation"] == notation);
  }
}

TEST_CASE("a file with a grammar's extension is read as the command line reads it, whatever the editor's language") {
  TestClient client;
  client.open("a.g", "start: item\nitem: other\n", "lark");
  CHECK(settled_status(client)["notation"] == "bnf");
}

TEST_CASE("nothing is claimed of the files that an old revision or an untitled document names") {
  for (const std::string uri :
       {"git:/repository/P.g4?%7B%22ref%22%3A%22HEAD%22%7D", "fugitive:///repository/.git//0/P.g4", "untitled:P"}) {
    CAPTURE(uri);
    TestClient client({.settings = {{"budget", 0.1}}});
    client.open(uri, "// @sample(file=*.txt)\n" + std::string(kSplitParser));
    const Json diagnostics = client.diagnostics(uri);
    CAPTURE(diagnostics.dump());
    CHECK(diagnostics.size() == 2);
    for (const Json& diagnostic : diagnostics) {
      CHECK(diagnostic["severity"] == Severity::Information);
      CHECK(diagnostic["message"].get<std::string>().ends_with("since this document is not a file on disk."));
    }
    const Json status = settled_status(client);
    CHECK(status["failedSamples"] == 0);
    CHECK(status["tool"]["builds"].is_null());
    CHECK_THROWS_WITH(client.command("earley.compareWithSaved", {{"uri", uri}}),
                      "This document is not a file on disk, so it has no saved version.");
  }
}

TEST_CASE("an old revision is read by its extension, apart from the file itself, and keeps its own errors") {
  TestClient client;
  const std::string old = "git:" + client.path("a.lark") + "?HEAD";
  client.open("a.lark", "start: \"a\"\n");
  client.open(old, "start: item\n");
  CHECK(codes_in(client, "a.lark").empty());
  CHECK(client.diagnostics(old).at(0)["code"] == "undefined-symbol");
}

TEST_CASE("the editor is asked to watch vocabularies, and a changed one is read again") {
  TestClient client;
  client.write_file("L.tokens", "A=1\n'a'=1\n");
  client.open("P.g4", "parser grammar P;\noptions { tokenVocab = L; }\ns: 'a' EOF;\n");
  const Json before = client.diagnostics("P.g4");
  CHECK(client.next("client/registerCapability").dump().find(",tokens,") != std::string::npos);
  client.write_file("L.tokens", "B=1\n");
  report_change(client, "L.tokens", 2);
  CHECK(client.diagnostics("P.g4").size() > before.size());
}

TEST_CASE("a grammar is analysed again when its scanner changes") {
  TestClient client;
  client.write_file("s.l", "%%\na return A;\n");
  client.open("p.y", "// @scanner s.l\n%token A\n%%\n// @sample a\ns: A;\n");
  client.wait_for_idle();
  CHECK(codes_in(client, "p.y").empty());
  client.write_file("s.l", "%%\nb return A;\n");
  report_change(client, "s.l", 2);
  client.wait_for_idle();
  CHECK(codes_in(client, "p.y") == Codes{"rejected-sample"});
}

TEST_CASE("the editor honours a baseline in a folder above, and notices when it goes") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.write_file(".earley-baseline",
                    "earley-ls baseline 1\ngrammar src/g.g\n  warning ambiguous-rule d9c5065a0c34 E, by its id\n");
  client.open("src/g.g", "E -> E + E | n | n\n");
  client.wait_for_idle();
  CHECK(codes_in(client, "src/g.g") == Codes{"ambiguous-rule"});
  std::filesystem::remove(client.path(".earley-baseline"));
  report_change(client, ".earley-baseline", 3);
  client.wait_for_idle();
  CHECK(codes_in(client, "src/g.g") == Codes{"ambiguous-rule", "ambiguous-rule"});
}

TEST_CASE("a folder that is deleted or moved into place is noticed") {
  constexpr int kCreated = 1;
  constexpr int kDeleted = 3;
  TestClient client;
  client.write_file("parts/words.lark", "WORD: /[a-z]+/\n");
  client.write_file("inputs/more/one.txt", "a");
  client.open("a.lark", "%import .parts.words.WORD\nstart: WORD\n");
  client.open("b.g", "# @sample(file=inputs/**/*.txt)\nS -> a\n");
  client.wait_for_idle();
  CHECK(Json(client.take("client/registerCapability")).dump().find(R"({"globPattern":"**/*","kind":5})") !=
        std::string::npos);
  for (const auto& [folder, grammar] :
       std::map<std::string, std::string>{{"parts", "a.lark"}, {"inputs", "b.g"}, {"inputs/more", "b.g"}}) {
    std::filesystem::rename(client.path(folder), client.path("away"));
    report_change(client, folder, kDeleted);
    CHECK(codes_in(client, grammar) == Codes{grammar == "b.g" ? "missing-sample" : "import"});
    std::filesystem::rename(client.path("away"), client.path(folder));
    report_change(client, folder, kCreated);
    CHECK(codes_in(client, grammar).empty());
  }
}

TEST_CASE("imports are found in the folders of the setting, outside the workspace too") {
  const ScratchFolder outside;
  outside.write("L.g4", "lexer grammar L;\nA: 'a';\n");
  TestClient client;
  client.write_file("lib/L.g4", "lexer grammar L;\nA: 'b';\n");
  client.open("src/P.g4", std::string(kSplitParser));
  const auto codes_with = [&](const Json& folders) {
    client.notify("workspace/didChangeConfiguration", {{"settings", {{"earley", {{"importFolders", folders}}}}}});
    return codes_in(client, "src/P.g4");
  };
  CHECK(codes_with(Json::array()).at(0) == "import");
  CHECK(codes_with(Json::array({"lib"})) == Codes{"rejected-sample"});
  CHECK(codes_with(Json::array({outside.path()})).empty());
  CHECK(client.take("client/registerCapability").back().dump().find(lsp::uri_of_path(outside.path())) !=
        std::string::npos);
}

}  // namespace
}  // namespace earley::testing
