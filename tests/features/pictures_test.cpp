#include <doctest/doctest.h>

#include <sstream>

#include "engine/text/display.h"
#include "tests/client/test_client.h"

namespace earley::testing {
namespace {

constexpr std::string_view kPicturedSums = "%token N\n%%\nlist: e | list ';' e;\n\ne: e '+' e\n | e '*' e\n | N;\n";

struct PictureClient : TestClient {
  explicit PictureClient(std::string_view grammar = kPicturedSums, Json settings = {{"budget", 0.1}})
      : TestClient({.settings = std::move(settings)}) {
    open("a.y", std::string(grammar));
    wait_for_idle();
  }

  Json cursor(std::string_view view, std::string_view needle) {
    return {{"uri", uri("a.y")}, {"view", view}, {"position", at("a.y", needle)["position"]}};
  }

  Json picture(const Json& target, std::string_view format = "text") {
    return request("earley/picture", {{"target", target}, {"format", format}});
  }

  std::string hover(std::string_view needle) {
    return request("textDocument/hover", at("a.y", needle))["contents"]["value"];
  }
};

/// The first link of a page in text that starts with these words.
Json link_saying(const Json& picture, std::string_view words) {
  const SourceFile content("", picture["content"]);
  for (const Json& link : picture["links"]) {
    const Json& start = link["range"]["start"];
    const uint32_t offset = content.offset_of({start["line"], start["character"]}, ColumnUnit::Utf16);
    if (content.text().substr(offset).starts_with(words)) return link;
  }
  FAIL("no link says " << words << " in " << content.text());
  return nullptr;
}

bool has_words(const std::string& text, std::string_view words) { return text.find(words) != std::string::npos; }

}  // namespace

TEST_CASE("a diagram is of the rule at the cursor, and links to other rules and to its source") {
  PictureClient client;
  const Json list = client.picture(client.cursor("diagram", "';'"));
  CHECK(list["title"] == "list");
  CHECK(client.text_in("a.y", link_saying(list, "';'")["location"]["range"]) == "';'");
  const Json sums = client.picture(link_saying(list, "e ")["target"]);
  CHECK(sums["title"] == "e");
  CHECK(client.picture(link_saying(sums, "list")["target"])["content"] == list["content"]);
  CHECK(client.picture(client.cursor("diagram", "%%")).is_null());
  CHECK(client.picture({{"uri", client.uri("a.y")}, {"view", "diagram"}})["title"] == "list");

  client.replace("a.y", "list: e | list", "all: e | all");
  CHECK(client.picture(list["target"]).is_null());
}

TEST_CASE("a chosen flaw stays through an edit elsewhere") {
  PictureClient client;
  const Json first = client.picture(client.cursor("diagram", "'*'"));
  CHECK(has_words(first["content"], "Flaw 1 of "));
  const Json second = client.picture(link_saying(first, "2. ")["target"]);
  CHECK(has_words(second["content"], "Flaw 2 of "));
  client.replace("a.y", "%%\n", "%%\n// A comment.\n");
  CHECK(client.picture(second["target"])["content"] == second["content"]);
  CHECK_FALSE(has_words(client.picture(link_saying(second, "without")["target"])["content"], "①"));
}

TEST_CASE("a page in HTML numbers its links, and has the colours of its theme") {
  PictureClient client(kPicturedSums, {{"theme", "high-contrast"}});
  const Json page = client.picture(client.cursor("diagram", "';'"), "html");
  CHECK(has_words(page["content"], "data-link=\"" + std::to_string(page["links"].size() - 1) + '"'));
  CHECK_FALSE(has_words(page["content"], "style"));
  CHECK(has_words(page["style"], ".earley-page{color:#ffffff}"));
  CHECK(client.error_of("earley/picture", {{"target", page["target"]}, {"theme", "pink"}}) ==
        lsp::ErrorCode::InvalidParams);
}

TEST_CASE("the tables lead from a conflict to its state, and from a rule to its states") {
  PictureClient client;
  const Json first = client.picture({{"uri", client.uri("a.y")}, {"view", "table"}});
  CHECK(has_words(first["content"], "bison's LALR(1) tables have 4 shift/reduce conflicts"));
  const Json states = client.picture(client.cursor("table", "'*'"));
  CHECK(has_words(states["content"], "e → e '*' e •"));
  const Json state = client.picture(link_saying(states, "state 8")["target"]);
  CHECK(state["title"] == "state 8");
  CHECK(has_words(state["content"], "Conflict before '+'"));
  CHECK(has_words(state["content"], "example"));

  client.replace("a.y", "e '+' e\n | e '*' e\n | ", "");
  CHECK(client.picture(state["target"])["title"] == "tables");
}

TEST_CASE("a client with no panel gets a diagram and the tables as text") {
  PictureClient client(kPicturedSums, Json::object());
  client.command("earley.showDiagram", client.cursor("diagram", "%%"));
  CHECK(has_words(client.shown_text(), "─ ';' ─"));
  client.command("earley.showTable", client.cursor("table", "';'"));
  CHECK(has_words(client.shown_text(), "list → list ';' • e"));
}

TEST_CASE("a rule's hover lists all its flaws, and draws the worst") {
  PictureClient client("%token N\n%%\ne: e '+' e\n | e '*' e\n | e '-' e\n | e '/' e\n | N;\n");
  const std::string hover = client.hover("e:");
  CHECK(hover.starts_with("`e` · **ambiguous**: 10 flaws: missing "));
  CHECK(has_words(hover, "**5 more flaws**"));
  CHECK(has_words(hover, "①"));
  CHECK(has_words(PictureClient(kPicturedSums, {{"pictures", true}}).hover("list:"),
                  "![The diagram](data:image/svg+xml;"));
}

TEST_CASE("a long derivation wraps, and keeps every step") {
  std::string grammar = "%%\n";
  for (int level = 0; level < 9; ++level) {
    grammar += "a_rule_with_a_long_name" + std::to_string(level) + ": a_rule_with_a_long_name" +
               std::to_string(level + 1) + ";\n";
  }
  PictureClient client(grammar + "a_rule_with_a_long_name9: 'x' a_rule_with_a_long_name0 | %empty;\n", Json::object());
  const std::string hover = client.hover("a_rule");
  CHECK(has_words(hover, R"(
nullable         a_rule_with_a_long_name0 ⇒ a_rule_with_a_long_name1
                 ⇒ a_rule_with_a_long_name2 ⇒ a_rule_with_a_long_name3
                 ⇒ a_rule_with_a_long_name4 ⇒ a_rule_with_a_long_name5
                 ⇒ a_rule_with_a_long_name6 ⇒ a_rule_with_a_long_name7
                 ⇒ a_rule_with_a_long_name8 ⇒ a_rule_with_a_long_name9 ⇒ ε
)"));
  std::istringstream lines(hover);
  for (std::string line; std::getline(lines, line);) CHECK((line.starts_with('`') || display_width(line) <= 88));
}

}  // namespace earley::testing
