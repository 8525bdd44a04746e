#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "protocol/uri.h"
#include "tests/client/test_client.h"

namespace earley::testing {
namespace {

constexpr std::string_view kSampledSums = "# @sample n\n# @sample n + n + n + n\n# @reject +\n\nE -> E + E | n\n";

Json target_at(TestClient& client, const std::string& name, std::string_view needle) {
  return {{"uri", client.uri(name)}, {"position", client.at(name, needle)["position"]}};
}

Json forest_of(TestClient& client, const Json& target, Json params = Json::object()) {
  params["target"] = target;
  return client.request("earley/forest", params);
}

}  // namespace

TEST_CASE("a sample's forest comes with its readings, a page at a time") {
  TestClient client;
  client.open("a.g", std::string(kSampledSums));
  const Json target = target_at(client, "a.g", "+ n");
  const Json result = forest_of(client, target);
  CHECK(result["title"] == "5 parses from E");
  CHECK(result["sentence"] == "n + n + n + n");
  CHECK(result["readings"].size() == 2);
  const Json root = result["forest"]["nodes"][0];
  CHECK(root["families"].size() == 3);
  CHECK(client.text_in("a.g", root["families"][0]["location"]["range"]) == "E + E");

  std::set<Json> readings;
  for (const Json& reading : forest_of(client, target, {{"count", 99}}).value("readings", Json()))
    readings.insert(reading.at("reading"));
  CHECK(readings.size() == 5);
  const Json last = forest_of(client, target, {{"first", 4}})["readings"];
  REQUIRE(last.size() == 1);
  CHECK(last[0].contains("reading"));
  CHECK(forest_of(client, target, {{"first", 5}})["readings"].empty());
}

TEST_CASE("a target follows its sample through edits, until that is gone") {
  TestClient client;
  client.open("a.g", std::string(kSampledSums));
  Json target = forest_of(client, target_at(client, "a.g", "+ n"))["target"];
  const auto sentence_after = [&](std::string_view old_text, std::string_view new_text) {
    client.replace("a.g", old_text, new_text);
    const Json result = forest_of(client, target);
    if (result.is_null()) return Json();
    target = result["target"];
    return result["sentence"];
  };
  CHECK(sentence_after("# @sample n\n", "# @sample n + n\n# @sample n\n") == "n + n + n + n");
  CHECK(sentence_after("n + n + n + n", "n + n +") == "n + n +");
  CHECK(forest_of(client, target).contains("message"));
  CHECK_FALSE(forest_of(client, target).contains("forest"));
  CHECK(sentence_after("# @sample n + n +\n", "").is_null());
}

TEST_CASE("a witness stays in view while its ambiguity is mended") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("a.g", "S -> print E\nE -> E + E | n\n");
  client.wait_for_idle();
  const Json result = forest_of(client, target_at(client, "a.g", "print"));
  CHECK(result["title"] == "2 parses from E");
  client.replace("a.g", "E + E", "E + n");
  CHECK(forest_of(client, result["target"])["title"] == "1 parse from E");
  CHECK(forest_of(client, target_at(client, "a.g", "print")).is_null());
}

TEST_CASE("a witness that no text lexes to is shown by its tokens") {
  TestClient client({.settings = {{"budget", 0.1}}});
  client.open("a.lark", "%declare ITEM\nstart: start start | ITEM\n");
  client.wait_for_idle();
  const Json result = forest_of(client, target_at(client, "a.lark", "start"));
  CHECK(result["sentence"] == "ITEM ITEM ITEM");
  CHECK(result["parses"] == "2");
  CHECK(result["forest"]["nodes"].back()["text"] == "ITEM");
}

TEST_CASE("the forest opens as a text file, which goes with the session") {
  std::string path;
  {
    TestClient client;
    client.open("a.g", std::string(kSampledSums));
    const Json target = target_at(client, "a.g", "+ n");
    client.command("earley.showForest", target);
    CHECK(client.shown_text() == forest_of(client, target, {{"format", "text"}})["text"]);
    client.command("earley.showForest", target);
    path = lsp::path_of_uri(client.next("window/showDocument")["uri"].get<std::string>());
    CHECK(std::filesystem::exists(path));
    CHECK_THROWS_AS(client.command("earley.showForest", target_at(client, "a.g", "E ->")), lsp::Error);
  }
  CHECK_FALSE(std::filesystem::exists(path));
}

TEST_CASE("decisions narrow a forest, outlast an edit, and end in a recorded tree") {
  TestClient client;
  client.open("a.g", "# @sample é + b + c + d\n\nE -> E + E | é | b | c | d\n");
  const Json target = target_at(client, "a.g", "+ b");
  const Json choices = forest_of(client, target)["choices"];
  REQUIRE(choices.size() == 5);
  CHECK(choices[2]["words"] == "b + c");
  CHECK(choices[2]["choice"]["span"] == Json{4, 9});
  CHECK(choices[2]["leaves"] == "2");

  Json decisions = Json::array({{{"choice", choices[2]["choice"]}, {"keep", true}}});
  CHECK(forest_of(client, target, {{"decisions", decisions}})["title"] == "2 of 5 parses from E");
  decisions.push_back({{"choice", choices[0]["choice"]}, {"keep", true}});
  decisions.push_back({{"choice", choices[1]["choice"]}, {"keep", false}});
  client.replace("a.g", "| d\n", "| d | X\nX -> x\n");
  const Json result = forest_of(client, target, {{"decisions", decisions}});
  CHECK(result["remaining"] == "1");
  CHECK(result["decisions"][1]["applies"] == false);
  CHECK(result["readings"][0]["reading"] == "é + ((b + c) + d)");

  client.command("earley.recordTree", {{"target", target}, {"decisions", decisions}});
  client.apply(client.next("workspace/applyEdit")["edit"]);
  CHECK(client.text("a.g").find("\n# @tree [E [E é] + [E [E [E b] + [E c]] + [E d]]]\n") != std::string::npos);
  CHECK(forest_of(client, target, {{"decisions", decisions}})["readings"][0]["recorded"] == true);
}

TEST_CASE("a choice between alternatives names them, and its lines are found in the text") {
  TestClient client;
  client.open("a.g", "# @sample a\nS -> a | a\n");
  const Json target = target_at(client, "a.g", "a\n");
  const Json second = forest_of(client, target)["choices"][1];
  CHECK(second["alternative"] == "a #2");
  const Json decisions = Json::array({{{"choice", second["choice"]}, {"keep", true}}});
  const Json result = forest_of(client, target, {{"decisions", decisions}, {"format", "text"}});
  CHECK(result["text"].get<std::string>().starts_with("a\n1 of 2 parses from S\n\nDecided\n✓ [S a]  by a #2\n"));
  CHECK(result["lines"]["decisions"] == 4);
}

TEST_CASE("the tool's reading is first only while the decisions leave it") {
  TestClient client;
  client.open("a.y", "// @sample n + n + n + n\n%%\ne: e '+' e | 'n';\n");
  const Json target = target_at(client, "a.y", "+ n");
  for (const Json& choice : forest_of(client, target).value("choices", Json())) {
    const Json decisions = Json::array({{{"choice", choice["choice"]}, {"keep", true}}});
    CHECK(forest_of(client, target, {{"decisions", decisions}})["readings"][0].contains("standing") ==
          choice["taken"].get<bool>());
  }
}

TEST_CASE("weighted readings have one order and one caption in the lens, the hover and the panel") {
  TestClient client;
  client.open("a.pcfg",
              "# @sample(parses=2) n + n * n\nE -> E '*' E [0.1] | P '+' E [0.3] | 'n' [0.6]\nP -> 'n' [1.0]\n");
  const Json readings = forest_of(client, target_at(client, "a.pcfg", "+ n"))["readings"];
  const std::string likely = readings[0]["reading"];
  const std::string standing = readings[0]["standing"];
  CHECK(standing.starts_with("probability"));
  const std::string hover = client.request("textDocument/hover", client.at("a.pcfg", "@sample"))["contents"]["value"];
  CHECK(hover.find("1. " + likely + "    " + standing) != std::string::npos);
  const std::string lens = client.request("textDocument/codeLens", client.document("a.pcfg"))[0]["command"]["title"];
  CHECK(lens.find("· " + likely + " ← 50% | " + readings[1]["reading"].get<std::string>()) != std::string::npos);
}

TEST_CASE("a large tree comes folded, and opens where it is asked to") {
  TestClient client;
  std::string input;
  for (int item = 0; item < 1'200; ++item) input += "( ( ( a ) ) ) ";
  client.write_file("big.txt", input);
  client.open("a.g", "# @sample(file=big.txt)\nS -> I+\nI -> '(' I ')' | a\n");
  const Json target = target_at(client, "a.g", "@sample");
  const auto node_at = [&](const Json& params, const Json& span) {
    const Json nodes = forest_of(client, target, params)["readings"][0]["nodes"];
    CHECK(nodes.size() < 2'000);
    const auto found = std::ranges::find_if(nodes, [&](const Json& node) { return node["span"] == span; });
    return found == nodes.end() ? Json() : *found;
  };
  CHECK(node_at(Json::object(), {2'800, 2'813})["folded"] == true);
  CHECK(node_at({{"unfolded", {{2'800, 2'813}}}}, {2'802, 2'811}).contains("children"));
  CHECK(node_at({{"selection", {14'002, 14'011}}}, {14'002, 14'011})["id"] == 0);
  CHECK(forest_of(client, target, {{"selection", {14'002, 14'011}}})["readings"][0]["above"].size() == 2);
}

TEST_CASE("the text stays short however many parses there are") {
  TestClient client;
  std::string sum = "n";
  for (int operand = 0; operand < 24; ++operand) sum += " + n";
  client.open("a.g", "# @sample " + sum + "\nE -> E + E | n\n");
  client.open("a.lark", "// @sample " + std::string(40, 'a') + "\nstart: (item?)*\nitem: \"a\" | item\n");
  for (const std::string name : {"a.g", "a.lark"}) {
    const std::string text = forest_of(client, target_at(client, name, "@sample"), {{"format", "text"}})["text"];
    CHECK(text.find("\nChoices") != std::string::npos);
    CHECK(text.size() < 200'000);
  }
}

}  // namespace earley::testing
