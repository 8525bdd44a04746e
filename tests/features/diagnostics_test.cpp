#include "server/features/diagnostics.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "tests/client/test_client.h"

namespace earley::testing {
namespace {

constexpr std::string_view kSums =
    "start: expr\n"
    "expr: expr \"+\" expr | atom\n"
    "atom: \"n\"\n";

/// "line code: underlined text" for each, with lines from 1.
std::string underlined(TestClient& client, const std::string& name) {
  std::string lines;
  for (const Json& diagnostic : client.diagnostics(name)) {
    lines += fmt::format("{} {}: {}\n", diagnostic["range"]["start"]["line"].get<int>() + 1,
                         diagnostic["code"].get<std::string>(), client.text_in(name, diagnostic["range"]));
  }
  return lines;
}

struct SearchedSums {
  SearchedSums() {
    client.open("a.lark", std::string(kSums));
    REQUIRE(underlined(client, "a.lark") == "2 ambiguous-rule: expr\n");
  }

  std::string after(std::string_view old_text, std::string_view new_text) {
    client.replace("a.lark", old_text, new_text);
    return underlined(client, "a.lark");
  }

  TestClient client{{.settings = {{"budget", 0.1}}}};
};

}  // namespace

TEST_CASE("a sample is underlined where it fails, or where it is ambiguous") {
  TestClient client;
  client.open("a.g", "# @sample n + ? n\n# @sample ( n + n + n ) + n\n\nE -> E + E | ( E ) | n\n");
  CHECK(underlined(client, "a.g") == "1 rejected-sample: ?\n2 ambiguous-sample: n + n + n\n");
  client.replace("a.g", "E + E", "E + n");
  CHECK(underlined(client, "a.g") == "1 rejected-sample: ?\n");
}

TEST_CASE("a verdict waits for the save") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("a.g", "E -> E + n | n\n");
  client.replace("a.g", "+ n", "+ E");
  CHECK(underlined(client, "a.g").empty());
  client.save("a.g");
  CHECK(underlined(client, "a.g") == "1 ambiguous-rule: E\n");
}

TEST_CASE_FIXTURE(SearchedSums, "between saves, a warning and its links follow their rule") {
  CHECK(after("start: expr\n", "// é\n\nstart: other\nother: \"-\" expr?\n") == "5 ambiguous-rule: expr\n");
  const Json related = client.diagnostics("a.lark")[0]["relatedInformation"].at(0)["location"];
  CHECK(client.text_in("a.lark", related["range"]) == "expr \"+\" expr");
}

TEST_CASE_FIXTURE(SearchedSums, "a warning is dropped when its rule changes, and comes back on undo") {
  CHECK(after("\"+\" expr", "\"+\" atom").empty());
  CHECK(after("\"+\" atom", "\"+\" expr") == "2 ambiguous-rule: expr\n");
}

TEST_CASE_FIXTURE(SearchedSums, "a warning is dropped when a rule in its witness changes") {
  CHECK(after("atom: \"n\"", "atom: \"m\"").empty());
}

TEST_CASE_FIXTURE(SearchedSums, "a warning is dropped as soon as its rule is marked") {
  CHECK(after("expr:", "// @ambiguous\nexpr:").empty());
}

TEST_CASE_FIXTURE(SearchedSums, "a warning is dropped with the whole grammar") {
  CHECK(after(kSums, "").find("ambiguous") == std::string::npos);
}

TEST_CASE("a warning is dropped when precedence is declared") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("a.y", "%%\ne: e '+' e | 'n';\n");
  CHECK(underlined(client, "a.y") == "2 ambiguous-rule: e\n");
  client.replace("a.y", "%%", "%left '+'\n%%");
  CHECK(underlined(client, "a.y").empty());
}

TEST_CASE("a warning about tokens follows its token, until that changes") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("a.lark", "// @lexer dynamic\nstart: NAME | \"if\"\nNAME: /[a-z]+/\n");
  CHECK(underlined(client, "a.lark") == "3 ambiguous-token: NAME\n");
  client.replace("a.lark", "NAME:", "\nNAME:");
  CHECK(underlined(client, "a.lark") == "4 ambiguous-token: NAME\n");
  client.replace("a.lark", "a-z", "A-Z");
  CHECK(underlined(client, "a.lark").empty());
}

TEST_CASE("a mistake in an imported file stands at the import, and links to its place") {
  TestClient client;
  client.write_file("part.lark", "\xEF\xBB\xBFitem: \"a\" )\n");
  client.open("main.lark", "start: item\n%import .part.item\n");
  const Json all = client.diagnostics("main.lark");
  const auto found = std::find_if(all.begin(), all.end(), [](const Json& each) { return each["code"] == "syntax"; });
  REQUIRE(found != all.end());
  const Json& diagnostic = *found;
  CHECK(diagnostic["range"]["start"]["line"] == 1);
  const Json place = diagnostic["relatedInformation"].at(0)["location"];
  CHECK(place["uri"] == client.uri("part.lark"));
  CHECK(place["range"]["start"] == Json{{"line", 0}, {"character", 10}});
}

TEST_CASE("alternatives that no sample uses are dimmed on request") {
  const std::string grammar = "# @sample a\nS -> a | b\n";
  TestClient plain;
  plain.open("a.g", grammar);
  CHECK(underlined(plain, "a.g").empty());
  TestClient dimming({.settings = {{"dimUncovered", true}}});
  dimming.open("a.g", grammar);
  CHECK(underlined(dimming, "a.g") == "2 uncovered-alternative: b\n");
  CHECK(dimming.diagnostics("a.g")[0]["tags"] == Json::array({1}));
}

TEST_CASE("past the limit, the least severe diagnostics are left out and counted") {
  std::string grammar = "S -> 'a'\n";
  for (size_t rule = 0; rule < kMaxPublishedDiagnostics + 5; ++rule) grammar += fmt::format("R{} -> 'a'\n", rule);
  TestClient client;
  client.open("a.bnf", grammar + "# @sample(from=S) b\n");
  const Json diagnostics = client.diagnostics("a.bnf");
  REQUIRE(diagnostics.size() == kMaxPublishedDiagnostics + 1);
  CHECK(diagnostics.back()["code"] == "rejected-sample");
  CHECK(diagnostics[kMaxPublishedDiagnostics - 1]["message"] == "6 more diagnostics not shown");
}

TEST_CASE("a file that is no grammar gets one quiet message and nothing else") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("part.g", "G21\nG0 X0 Y0\nG1 X10 Y5 F300\nM30\n");
  const Json diagnostics = client.diagnostics("part.g");
  REQUIRE(diagnostics.size() == 1);
  CHECK(diagnostics[0]["severity"] > 2);
  CHECK(client.take("earley/status").back()["text"] == "not a grammar");
  CHECK(client.request("textDocument/codeLens", client.document("part.g")).empty());
  CHECK(client.request("textDocument/hover", client.at("part.g", "G0")).is_null());
}

}  // namespace earley::testing
