#include <doctest/doctest.h>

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

TEST_CASE("samples are listed with their results, from disk too") {
  TestClient client;
  client.write_file("inputs/one.txt", "n");
  client.write_file("a.g", "# @sample(file=inputs/*.txt)\n" + std::string(kSampledSums));
  const Json samples = client.request("earley/samples", {{"uri", client.uri("a.g")}});
  Json rows = Json::array();
  for (const Json& sample : samples)
    rows.push_back({sample["label"], sample["parses"], sample["ok"], sample["failures"].size()});
  CHECK(rows == Json::parse(R"([["inputs/one.txt", "1", true, 0], ["n", "1", true, 0], ["n + n + n + n", "5", false, 1],
                                ["+", "0", true, 0]])"));
  CHECK(forest_of(client, samples[2]["target"])["parses"] == "5");

  client.open("a.g", std::string(kSampledSums) + "\n# @sample n\n");
  const Json edited = client.request("earley/samples", {{"uri", client.uri("a.g")}});
  CHECK(edited[0]["id"] == samples[1]["id"]);
  CHECK(edited[3]["id"] != edited[0]["id"]);
}

TEST_CASE("no file outside the workspace is read for its samples") {
  TestClient client;
  const ScratchFolder elsewhere;
  const std::string uri = lsp::uri_of_path(elsewhere.write("a.g", kSampledSums));
  CHECK(client.error_of("earley/samples", {{"uri", uri}}) == lsp::ErrorCode::InvalidParams);
}

}  // namespace earley::testing
