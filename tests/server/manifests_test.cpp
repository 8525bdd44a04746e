// Holds the editors' own lists to the registry of notations.
#include <doctest/doctest.h>

#include <regex>
#include <set>

#include "engine/notations/registry.h"
#include "server/native/disk.h"
#include "tests/client/test_client.h"

namespace earley::testing {
namespace {

using Names = std::set<std::string>;

std::string editor_file(const std::string& name) { return std::string(read_file("editors/" + name).file->text()); }

/// What the pattern's group matches, each time.
Names all_matches(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), std::sregex_token_iterator()};
}

/// An editor claims a notation's own extensions outright, and looks into a file with a shared one.
struct Extensions {
  Names own;
  Names shared;
};

Extensions registered_extensions() {
  Extensions extensions;
  for (const FrontEnd* front_end : front_ends()) {
    for (const std::string_view each : front_end->notation.shared_extensions) extensions.shared.emplace(each.substr(1));
  }
  for (const std::string_view each : grammar_extensions()) {
    if (!extensions.shared.contains(std::string(each.substr(1)))) extensions.own.emplace(each.substr(1));
  }
  return extensions;
}

TEST_CASE("the VS Code extension has the registry's extensions and lexers") {
  const Json manifest = Json::parse(editor_file("vscode/package.json"));
  const Json& contributes = manifest["contributes"];
  Names extensions;
  for (const Json& language : contributes["languages"]) {
    for (const Json& extension : language["extensions"]) extensions.insert(extension.get<std::string>().substr(1));
    const std::string id = language["id"];
    CHECK(manifest["activationEvents"].get<Names>().contains("onLanguage:" + id));
    CHECK(all_matches(contributes["grammars"].dump(), R"re("language":"(\w+)")re").contains(id));
  }
  CHECK(extensions == registered_extensions().own);
  CHECK(all_matches(editor_file("vscode/src/documents.ts"), R"re(fileName.endsWith\("\.(\w+)"\))re") ==
        registered_extensions().shared);

  Names lexers{""};
  for (const FrontEnd* front_end : front_ends()) {
    for (const LexerKind& lexer : front_end->notation.lexers) lexers.emplace(lexer.name);
  }
  CHECK(contributes["configuration"]["properties"]["earley.lexer"]["enum"].get<Names>() == lexers);
}

TEST_CASE("the Neovim plugin has the registry's extensions, and attaches to their file types") {
  const std::string plugin = editor_file("nvim/plugin/earley.lua");
  const size_t start = plugin.find("extension = {");
  const std::string table = plugin.substr(start, plugin.find('}', start) - start);
  CHECK(all_matches(table, R"((\w+) = ')") == registered_extensions().own);
  CHECK(all_matches(plugin, R"(\['\.\*%\.(\w+)'\])") == registered_extensions().shared);
  const std::string attached = *all_matches(editor_file("nvim/lsp/earley.lua"), R"(filetypes = \{([^}]*)\})").begin();
  for (const std::string& type : all_matches(table, "('\\w+')")) CHECK(attached.find(type) != std::string::npos);
}

TEST_CASE("both editors highlight every tag") {
  TestClient client;
  client.open("a.g", "# @\nS -> a\n");
  const Json tags = client.request("textDocument/completion", client.at("a.g", "\n"))["items"];
  REQUIRE(tags.size() >= 8);
  const Names in_vscode = all_matches(editor_file("vscode/syntaxes/common.json"), R"([:|](\w+)(?=[|)]))");
  const Names in_neovim = all_matches(editor_file("nvim/syntax/grammar.vim"), R"([(|](\w+)\\)");
  for (const Json& tag : tags) {
    const std::string name = tag["label"].get<std::string>().substr(1);
    CHECK_MESSAGE(in_vscode.contains(name), name);
    CHECK_MESSAGE(in_neovim.contains(name), name);
  }
}

}  // namespace
}  // namespace earley::testing
