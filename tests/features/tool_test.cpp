// The author's own tool, in the editor.
#include <doctest/doctest.h>

#include "tests/client/test_client.h"

namespace earley::testing {
namespace {

constexpr std::string_view kPreferredLast = "// @sample x\nstart: a | b | c\na: \"x\"\nb: \"x\"\nc.2: \"x\"\n";

constexpr std::string_view kNeedsTwoTokens = "// @sample a x z\n%%\ns: p 'x' 'y' | q 'x' 'z';\n\np: 'a';\nq: 'a';\n";

bool shows(const Json& value, std::string_view part) {
  return value.get<std::string>().find(part) != std::string::npos;
}

Json hover_on(TestClient& client, const std::string& name, std::string_view needle) {
  client.wait_for_idle();
  return client.request("textDocument/hover", client.at(name, needle))["contents"]["value"];
}

std::vector<std::string> lens_titles(TestClient& client, const std::string& name) {
  client.wait_for_idle();
  std::vector<std::string> titles;
  for (const Json& lens : client.request("textDocument/codeLens", client.document(name)))
    titles.push_back(lens["command"]["title"]);
  return titles;
}

Json forest_at(TestClient& client, const std::string& name, std::string_view needle, Json params = Json::object()) {
  params["target"] = {{"uri", client.uri(name)}, {"position", client.at(name, needle)["position"]}};
  return client.request("earley/forest", params);
}

/// The ranges of the diagnostics with that code, in each list that has been published since the last call.
std::vector<std::vector<Json>> published_ranges(TestClient& client, std::string_view code) {
  client.wait_for_idle();
  std::vector<std::vector<Json>> lists;
  for (const Json& published : client.take("textDocument/publishDiagnostics")) {
    lists.emplace_back();
    for (const Json& diagnostic : published["diagnostics"]) {
      if (diagnostic["code"] == code) lists.back().push_back(diagnostic["range"]);
    }
  }
  return lists;
}

TEST_CASE("every view has the tool's reading first, and marks it") {
  TestClient client;
  client.open("a.lark", std::string(kPreferredLast));
  CHECK(lens_titles(client, "a.lark").at(0).starts_with("3 parses · [c x] ← Lark | [a x] | …"));
  CHECK(shows(hover_on(client, "a.lark", "@sample"), "1. [c x]    chosen by priority ← Lark"));
  const Json text = forest_at(client, "a.lark", "@sample", {{"format", "text"}})["text"];
  CHECK(shows(text, "1. [c x]    chosen by priority ← Lark"));
}

TEST_CASE("paging through the readings gives each once, with the tool's first") {
  TestClient client;
  client.open("a.lark", std::string(kPreferredLast));
  std::string order;
  for (const int first : {0, 1, 2}) {
    const Json reading = forest_at(client, "a.lark", "@sample", {{"first", first}, {"count", 1}})["readings"].at(0);
    order += reading["nodes"][1]["symbol"].get<std::string>();
    CHECK(reading.contains("standing") == (first == 0));
  }
  CHECK(order == "cab");
}

TEST_CASE("a rule's hover has the tool's reading of its witness first") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("a.lark", "start: a | b\na: \"x\"\nb.2: \"x\"\n");
  CHECK(shows(hover_on(client, "a.lark", "start"), "1. [b x]    chosen by priority ← Lark"));
}

TEST_CASE("what comes after the first diagnostics stays in view, and moves, while the author types") {
  TestClient client;
  const std::string comment = "// " + std::string(2'000, '-') + "\n";
  client.open("G.g4", comment + "grammar G;\ns: (ID | IF) EOF;\nID: [a-z]+;\nIF: 'if';\n" + comment);
  const auto opened = published_ranges(client, "dead-token");
  CHECK(opened.front().empty());
  REQUIRE(opened.back().size() == 1);
  const std::string marked = client.text_in("G.g4", opened.back().front());
  for (const std::string_view typed : {"s: ", "ID: "}) {
    client.replace("G.g4", typed, "\n\n" + std::string(typed));
    for (const std::vector<Json>& ranges : published_ranges(client, "dead-token")) {
      REQUIRE(ranges.size() == 1);
      CHECK(client.text_in("G.g4", ranges.front()) == marked);
    }
  }
  client.replace("G.g4", "a-z", "A-Z");
  CHECK(published_ranges(client, "dead-token").back().empty());
}

TEST_CASE("bison's reading comes first, and its status has its counts") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("a.y", "// @sample n + n + n\n%expect 1\n%%\ne: e '+' e | 'n';\n");
  CHECK(lens_titles(client, "a.y").at(0) == "2 parses · n + (n + n) ← bison | (n + n) + n · from e");
  CHECK(shows(hover_on(client, "a.y", "@sample"), "1. n + (n + n)    chosen by default ← bison"));
  CHECK(shows(hover_on(client, "a.y", "e:"), "1. n + (n + n)    chosen by default ← bison"));
  CHECK(forest_at(client, "a.y", "e:")["readings"][0]["reading"] == "n + (n + n)");
  Json status = client.take("earley/status").back();
  CHECK(status["tool"] ==
        Json{{"name", "bison"}, {"parser", "lalr"}, {"builds", true}, {"shiftReduce", 1}, {"reduceReduce", 0}});
  CHECK(shows(status["text"], "bison builds it, with 1 shift/reduce conflict ·"));

  client.replace("a.y", "%expect 1", "%expect 2");
  CHECK(published_ranges(client, "tool-error").back().size() == 1);
  status = client.take("earley/status").back();
  CHECK(status["tool"]["builds"] == false);
  CHECK(shows(status["text"], "bison refuses it"));
}

TEST_CASE("a sample that the tool loses passes in no view") {
  TestClient client;
  client.open("a.y", std::string(kNeedsTwoTokens));
  CHECK(lens_titles(client, "a.y").at(0) == "1 parse, but bison rejects it · from s");
  const Json hover = hover_on(client, "a.y", "@sample");
  CHECK(shows(hover, "but **bison rejects it**"));
  CHECK_FALSE(shows(hover, "The tree that bison builds"));
  CHECK(client.request("earley/samples", {{"uri", client.uri("a.y")}}).at(0)["ok"] == false);
  CHECK(client.take("earley/status").back()["failedSamples"] == 1);
  const Json forest = forest_at(client, "a.y", "@sample");
  CHECK(shows(forest["message"], "fails at `z`"));
  CHECK(forest["readings"].size() == 1);
}

TEST_CASE("a sample's hover has the tree as the tool prints it") {
  TestClient client;
  client.open("a.lark", "// @sample 1+2\n\n?start: sum\n?sum: sum \"+\" n -> add | n\nn: /[0-9]/\n");
  CHECK(
      shows(hover_on(client, "a.lark", "@sample"), "The tree that Lark builds:\n\n```text\nadd\n  n  1\n  n  2\n```"));
}

TEST_CASE(
    "a warning from the tables outlasts a half-typed line elsewhere, until its place is edited or the file is saved") {
  TestClient client;
  client.open("a.y", std::string(kNeedsTwoTokens));
  const std::string marked = client.text_in("a.y", published_ranges(client, "dead-alternative").back().at(0));
  for (const std::string_view typed : {"t", ":", " ("}) {
    client.replace("a.y", "\np:", std::string(typed) + "\np:");
    for (const std::vector<Json>& ranges : published_ranges(client, "dead-alternative")) {
      REQUIRE(ranges.size() == 1);
      CHECK(client.text_in("a.y", ranges.front()) == marked);
    }
  }
  SUBCASE("edited") { client.replace("a.y", "q: 'a'", "q: 'b'"); }
  SUBCASE("saved") { client.save("a.y"); }
  CHECK(published_ranges(client, "dead-alternative").back().empty());
}

TEST_CASE("expected conflicts have no warning, and stay in the lenses and the hover of their rules") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("a.y", "%expect 1\n%%\ns: p 'x' 'y' | q;\np: 'a';\nq: 'a' 'x' 'z';\n");
  CHECK(client.diagnostics("a.y").dump().find(R"("code":"conflict")") == std::string::npos);
  const std::string title = "1 shift/reduce conflict, expected";
  CHECK(lens_titles(client, "a.y") == std::vector<std::string>{"grammar: unambiguous", title, title});
  const Json hover = hover_on(client, "a.y", "p:");
  CHECK(shows(hover, "**" + title + "**"));
  CHECK(shows(hover, "look further ahead"));
  CHECK_FALSE(shows(hover_on(client, "a.y", "s:"), "conflict"));
}

TEST_CASE("a conflict's warning follows its rule through edits and saves, for as long as the tables have it") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("a.y", "%%\ns: p 'x' 'y' | q;\np: 'a';\nq: 'a' 'x' 'z';\n");
  const std::string marked = client.text_in("a.y", published_ranges(client, "conflict").back().at(0));
  client.replace("a.y", "| q;", "| q\n | 'b';");
  client.save("a.y");
  for (const std::vector<Json>& ranges : published_ranges(client, "conflict")) {
    REQUIRE(ranges.size() == 1);
    CHECK(client.text_in("a.y", ranges.front()) == marked);
  }
  SUBCASE("it is mended in another rule") {
    client.replace("a.y", "'x' 'y'", "'y'");
    CHECK(lens_titles(client, "a.y").size() == 1);
  }
  SUBCASE("it becomes expected") {
    client.replace("a.y", "%%", "%expect 1\n%%");
    CHECK(lens_titles(client, "a.y").back() == "1 shift/reduce conflict, expected");
  }
  CHECK(published_ranges(client, "conflict").back().empty());
}

TEST_CASE("the status counts the conflicts of a textbook parser, and names no tool where there is none") {
  TestClient client;
  const auto status_of = [&](const std::string& text) {
    client.open("a.bnf", text);
    client.wait_for_idle();
    return client.take("earley/status").back()["text"];
  };
  CHECK(status_of("# @parser ll1\nS -> a b | a c\n") == "bnf · ambiguity unknown · LL(1): 1 conflict");
  CHECK(status_of("# @parser slr\nS -> a b | a c\n") == "bnf · ambiguity unknown · SLR(1): no conflicts");
  CHECK(status_of("// @notation lark\nstart: start start | \"a\"\n") ==
        "lark · ambiguity unknown · Lark builds it, with 1 shift/reduce conflict under LALR(1)");
  CHECK(status_of("S -> a b | a c\n") == "bnf · ambiguity unknown");
}

}  // namespace
}  // namespace earley::testing
