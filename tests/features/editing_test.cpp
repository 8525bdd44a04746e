// The wire side of the features in engine/edit, whose logic has its tests in tests/edit.
#include <doctest/doctest.h>

#include "engine/edit/completion.h"
#include "tests/client/test_client.h"

using namespace earley;
using namespace earley::testing;

namespace {

Json with_fields(Json params, const Json& more) {
  params.update(more);
  return params;
}

Json code_actions_at(TestClient& client, const std::string& name, std::string_view needle,
                     Json context = Json::object()) {
  return client.request(
      "textDocument/codeAction",
      with_fields(client.document(name), {{"range", client.range(name, needle)}, {"context", context}}));
}

Json action_titled(const Json& actions, std::string_view title) {
  for (const Json& action : actions) {
    if (action["title"].get<std::string>().find(title) != std::string::npos) return action;
  }
  return nullptr;
}

ClientOptions resolving_client() {
  ClientOptions options;
  options.capabilities["textDocument"]["codeAction"]["resolveSupport"]["properties"] = {"edit"};
  options.capabilities["textDocument"]["codeAction"]["dataSupport"] = true;
  options.capabilities["textDocument"]["codeAction"]["disabledSupport"] = true;
  return options;
}

constexpr std::string_view kSharedLexer = "\xEF\xBB\xBFlexer grammar L; WORD: 'w';\n";
constexpr std::string_view kFirstParser = "parser grammar P;\noptions { tokenVocab=L; }\na: /* 😀 */ WORD;\n";
constexpr std::string_view kSecondParser = "parser grammar Q;\noptions { tokenVocab=L; }\nb: WORD WORD;\n";

void open_split_grammar(TestClient& client) {
  client.write_file("L.g4", kSharedLexer);
  client.write_file("Q.g4", kSecondParser);
  client.open("P.g4", std::string(kFirstParser));
}

}  // namespace

TEST_CASE("navigation reaches files that are not open") {
  TestClient client;
  open_split_grammar(client);
  const Json definitions = client.request("textDocument/definition", client.at("P.g4", "WORD"));
  REQUIRE(definitions.size() == 1);
  CHECK(definitions[0]["uri"] == client.uri("L.g4"));
  CHECK(definitions[0]["range"]["start"] == Json{{"line", 0}, {"character", 17}});
  CHECK(client.request("textDocument/definition", client.at("P.g4", "L;"))[0]["uri"] == client.uri("L.g4"));

  const Json uses = {{"context", {{"includeDeclaration", false}}}};
  CHECK(client.request("textDocument/references", with_fields(client.at("P.g4", "WORD"), uses)).size() == 3);
  const Json highlights = client.request("textDocument/documentHighlight", client.at("P.g4", "WORD"));
  REQUIRE(highlights.size() == 1);
  CHECK(client.text_in("P.g4", highlights[0]["range"]) == "WORD");

  const Json symbols = client.request("workspace/symbol", {{"query", "wrd"}});
  REQUIRE(symbols.size() == 1);
  CHECK(symbols[0]["location"]["uri"] == client.uri("L.g4"));

  const Json item = client.request("textDocument/prepareCallHierarchy", client.at("P.g4", "WORD"))[0];
  const Json callers = client.request("callHierarchy/incomingCalls", {{"item", item}});
  REQUIRE(callers.size() == 2);
  CHECK(callers[1]["from"]["name"] == "b");
  CHECK(callers[1]["fromRanges"].size() == 2);
  CHECK(client.request("callHierarchy/outgoingCalls", {{"item", callers[1]["from"]}})[0]["to"]["name"] == "WORD");
}

TEST_CASE("rename edits every file, as it is now, and names the open one's version") {
  TestClient client;
  open_split_grammar(client);
  client.wait_for_idle();
  client.write_file("L.g4", "lexer grammar L;\n\nWORD: 'w';\n");
  CHECK(client.request("textDocument/prepareRename", client.at("P.g4", "WORD"))["placeholder"] == "WORD");
  const auto rename_to = [&](const char* name) { return with_fields(client.at("P.g4", "WORD"), {{"newName", name}}); };
  CHECK(client.error_of("textDocument/rename", rename_to("word")) == lsp::ErrorCode::RequestFailed);

  const Json edit = client.request("textDocument/rename", rename_to("NAME"));
  CHECK(edit["documentChanges"][1]["textDocument"] == Json{{"uri", client.uri("P.g4")}, {"version", 1}});
  client.apply(edit);
  CHECK(client.text("L.g4") == "lexer grammar L;\n\nNAME: 'w';\n");
  CHECK(client.text("P.g4").ends_with("a: /* 😀 */ NAME;\n"));
  CHECK(client.text("Q.g4").ends_with("b: NAME NAME;\n"));
}

TEST_CASE("symbols, folds, tokens and hints are in the client's positions") {
  TestClient client;
  client.open("s.g", "S -> 😀 S\n   | ε\n");
  CHECK(client.request("textDocument/documentSymbol", client.document("s.g"))[0]["name"] == "S");
  CHECK(client.request("textDocument/foldingRange", client.document("s.g")) ==
        Json::parse(R"([{"startLine":0,"endLine":1}])"));
  CHECK(client.request("textDocument/semanticTokens/full", client.document("s.g"))["data"] ==
        Json{0, 0, 1, 0, 1, 0, 5, 2, 4, 0, 0, 3, 1, 0, 0});
  const Json hints = client.request("textDocument/inlayHint",
                                    with_fields(client.document("s.g"), {{"range", client.range("s.g", "😀 S")}}));
  REQUIRE(hints.size() == 1);
  CHECK(hints[0]["position"] == Json{{"line", 0}, {"character", 9}});
}

TEST_CASE("completion replaces the word, and a trigger character opens it in tags only") {
  TestClient client;
  client.open("s.g", "# @sa \nS -> ( S ) | n\n");
  const Json typed = {{"context", {{"triggerKind", 2}, {"triggerCharacter", "("}}}};
  CHECK(client.request("textDocument/completion", with_fields(client.at("s.g", " S )"), typed))["items"].empty());
  const Json item = client.request("textDocument/completion", client.at("s.g", " \n"))["items"][0];
  client.apply("s.g", Json::array({item["textEdit"]}));
  CHECK(client.text("s.g").starts_with("# @sample \n"));
}

TEST_CASE("a name that is typed in full is found among more matches than are listed") {
  std::string grammar = "S -> ab\n";
  for (size_t rule = 0; rule < editing::kMaxCompletions; ++rule) grammar += "a_b" + std::to_string(rule) + " -> 'x'\n";
  TestClient client;
  client.open("s.bnf", grammar + "ab -> 'y'\n");
  const Json completions = client.request("textDocument/completion", client.at("s.bnf", "\n"));
  CHECK(completions["isIncomplete"] == true);
  CHECK(completions["items"].size() == editing::kMaxCompletions);
  CHECK(completions["items"][0]["label"] == "ab");
  CHECK(client.request("workspace/symbol", {{"query", "ab"}})[0]["name"] == "ab");
}

TEST_CASE("formatting keeps the line ends") {
  TestClient client;
  client.open("s.g", "S  ->  a   S\r\n| b");
  const Json options = {{"options", {{"tabSize", 0}, {"insertSpaces", true}}}};
  client.apply("s.g", client.request("textDocument/formatting", with_fields(client.document("s.g"), options)));
  CHECK(client.text("s.g") == "S -> a S\r\n   | b\r\n");
}

TEST_CASE("a fix answers its warning, also after an edit that is not saved") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("sum.g", "E -> E + E | n\n");
  client.wait_for_idle();
  client.replace("sum.g", "E ->", "# sums\nE ->");
  const Json warnings = client.diagnostics("sum.g");
  const Json actions = code_actions_at(client, "sum.g", "E ->", {{"diagnostics", warnings}, {"only", {"quickfix"}}});
  CHECK(actions.size() == 4);
  const Json fix = action_titled(actions, "left-associative");
  CHECK(fix["diagnostics"] == warnings);
  client.apply(fix["edit"]);
  client.save("sum.g");
  CHECK(client.text("sum.g") == "# sums\nE -> E + E_atom | E_atom\nE_atom -> n\n");
  CHECK(client.diagnostics("sum.g").empty());
}

TEST_CASE("an action that can wait is resolved for its own version only") {
  TestClient client(resolving_client());
  client.open("s.g", "S -> a b c\n");
  const Json action = action_titled(code_actions_at(client, "s.g", "b c"), "Extract");
  CHECK_FALSE(action.contains("edit"));
  client.apply(client.request("codeAction/resolve", action)["edit"]);
  CHECK(client.text("s.g") == "S -> a S_part\nS_part -> b c\n");
  CHECK(client.error_of("codeAction/resolve", action) == lsp::ErrorCode::ContentModified);
}

TEST_CASE("in a wide selection, a fix is checked when it is chosen") {
  std::string text = "S -> R0";
  std::string rules;
  for (int rule = 0; rule < 20; ++rule) {
    const std::string number = std::to_string(rule);
    text += " R" + number;
    rules += "R" + number + " -> a" + number + " | b | b\n";
  }
  text += "\n" + rules;
  for (const bool can_resolve : {true, false}) {
    ClientOptions options = can_resolve ? resolving_client() : ClientOptions();
    if (!can_resolve) options.capabilities["textDocument"]["codeAction"].erase("resolveSupport");
    options.settings = {{"budget", 0.1}};
    TestClient client(options);
    client.open("many.g", text);
    client.wait_for_idle();
    const Json actions = code_actions_at(client, "many.g", text, {{"triggerKind", 1}});
    for (const Json& action : actions) CHECK_FALSE(action.contains("edit"));
    const Json chosen = action_titled(actions, "Remove the duplicate alternative `b` · R17");
    REQUIRE(chosen.is_object());
    if (can_resolve) {
      client.apply(client.request("codeAction/resolve", chosen)["edit"]);
    } else {
      client.request("workspace/executeCommand", chosen["command"]);
      client.apply(client.next("workspace/applyEdit")["edit"]);
    }
    CHECK(client.text("many.g").find("R16 -> a16 | b | b\nR17 -> a17 | b\nR18") != std::string::npos);
  }
}

TEST_CASE("a snapshot that differs shows in the editor, until it is written anew") {
  TestClient client;
  client.write_file("a.txt", "a");
  client.write_file("a.txt.snap", "earley-ls snapshot 1\nS > B \"a\"\n");
  client.open("s.g", "# @sample(file=a.txt, snapshot)\nS -> A\nA -> a\n");
  CHECK(client.diagnostics("s.g").at(0)["code"] == "snapshot-mismatch");
  client.write_file("a.txt.snap", "earley-ls snapshot 1\nS > A \"a\"\n");
  client.notify("workspace/didChangeWatchedFiles", {{"changes", {{{"uri", client.uri("a.txt.snap")}, {"type", 2}}}}});
  CHECK(client.diagnostics("s.g").empty());
}

TEST_CASE("a rule that an importer uses is not removed") {
  TestClient client(resolving_client());
  client.open("b.lark", "start: item \"x\"\nitem: \"i\"\n");
  const Json action = action_titled(code_actions_at(client, "b.lark", "item"), "remove it");
  CHECK(client.request("codeAction/resolve", action).contains("edit"));
  client.write_file("a.lark", "start: item\n%import .b.item\n");
  CHECK_FALSE(client.request("codeAction/resolve", action).contains("edit"));
}

TEST_CASE("a refused action gives its reason, and is no failed request") {
  TestClient client(resolving_client());
  client.open("P.g4", "grammar P;\ne: neg | e '+' e | N;\nneg: '-' e;\nN: [0-9];\n");
  const Json waiting = action_titled(code_actions_at(client, "P.g4", "neg"), "Inline");
  CHECK_FALSE(client.request("codeAction/resolve", waiting).contains("edit"));
  const std::string message = client.next("window/showMessage")["message"];
  const Json invoked = action_titled(code_actions_at(client, "P.g4", "neg", {{"triggerKind", 1}}), "Inline");
  CHECK(message == "Nothing was changed. " + invoked["disabled"]["reason"].get<std::string>());
}

TEST_CASE("a diagnostic's fix can bring in a file that was not read before") {
  TestClient client;
  client.write_file("GLexer.g4", "lexer grammar GLexer;\nWORD: 'w';\n");
  client.open("GParser.g4", "parser grammar GParser;\ns: 'w' WORD;\n");
  client.wait_for_idle();
  client.apply(action_titled(code_actions_at(client, "GParser.g4", "parser grammar GParser;\ns: 'w' WORD"),
                             "Take the tokens")["edit"]);
  CHECK(client.text("GParser.g4").find("tokenVocab") != std::string::npos);
}

TEST_CASE("a rename into a closed file counts a stray byte as one column, or is refused") {
  TestClient client;
  client.write_file("L.g4", "lexer grammar L;\n/* \xA9 \xFC */ WORD: 'w';\n");
  client.open("P.g4", "parser grammar P;\noptions { tokenVocab=L; }\na: WORD;\n");
  const Json params = with_fields(client.at("P.g4", "WORD"), {{"newName", "NAME"}});
  CHECK(client.request("textDocument/rename", params)["documentChanges"][0]["edits"][0]["range"]["start"] ==
        Json{{"line", 1}, {"character", 10}});
  // One character as UTF-8 that is cut short, and two as Latin-1.
  client.write_file("L.g4", "lexer grammar L;\n/* \xE9\xBB */ WORD: 'w';\n");
  CHECK(client.error_of("textDocument/rename", params) == lsp::ErrorCode::RequestFailed);
}

TEST_CASE("a file that is no grammar gets empty answers") {
  TestClient client;
  client.open("home.g", "G91\nG1 Z5 F6000 H2\nG90\n");
  const Json params =
      with_fields(client.at("home.g", "Z5"),
                  {{"range", client.range("home.g", "Z5")}, {"options", Json::object()}, {"context", Json::object()}});
  for (const std::string method : {"definition", "references", "documentHighlight", "prepareRename", "documentSymbol",
                                   "prepareCallHierarchy", "foldingRange", "inlayHint", "formatting", "codeAction"}) {
    CHECK_MESSAGE(client.request("textDocument/" + method, params).empty(), method);
  }
  CHECK(client.request("textDocument/completion", params)["items"].empty());
  CHECK(client.request("textDocument/semanticTokens/full", params)["data"].empty());
}
