#include <doctest/doctest.h>

#include "protocol/uri.h"
#include "tests/client/test_client.h"

namespace earley::testing {
namespace {

constexpr std::string_view kListedSums = "# @sample n\n# @sample n + n + n + n\n# @reject +\n\nE -> E + E | n\n";

Json listed_tests(TestClient& client, const std::string& name, Json params = Json::object()) {
  params["uri"] = client.uri(name);
  return client.request("earley/tests", params);
}

}  // namespace

TEST_CASE("samples are listed with their results, from disk too") {
  TestClient client;
  client.write_file("inputs/one.txt", "n");
  client.write_file("a.g", "# @sample(file=inputs/*.txt)\n" + std::string(kListedSums));
  const Json samples = client.request("earley/samples", {{"uri", client.uri("a.g")}});
  Json rows = Json::array();
  for (const Json& sample : samples)
    rows.push_back({sample["label"], sample["parses"], sample["ok"], sample["failures"].size()});
  CHECK(rows == Json::parse(R"([["inputs/one.txt", "1", true, 0], ["n", "1", true, 0], ["n + n + n + n", "5", false, 1],
                                ["+", "0", true, 0]])"));
  CHECK(client.request("earley/forest", {{"target", samples[2]["target"]}})["parses"] == "5");

  client.open("a.g", std::string(kListedSums) + "\n# @sample n\n");
  const Json edited = client.request("earley/samples", {{"uri", client.uri("a.g")}});
  CHECK(edited[0]["id"] == samples[1]["id"]);
  CHECK(edited[3]["id"] != edited[0]["id"]);
}

TEST_CASE("no file outside the workspace is read for its samples") {
  TestClient client;
  const ScratchFolder elsewhere;
  const std::string uri = lsp::uri_of_path(elsewhere.write("a.g", kListedSums));
  CHECK(client.error_of("earley/samples", {{"uri", uri}}) == lsp::ErrorCode::InvalidParams);
}

TEST_CASE("a fresh run reads its inputs as they are now, and a failure stands at its character") {
  TestClient client;
  client.write_file("in/one.txt", "n");
  client.open("a.g", "# @sample(file=in/*.txt)\nE -> E + n | n\n");
  CHECK(listed_tests(client, "a.g")["samples"][0]["outcome"] == "passed");

  client.write_file("in/one.txt", "\xEF\xBB\xBFn + + n");
  const Json tests = listed_tests(client, "a.g", {{"fresh", true}});
  const Json failure = tests["samples"][0]["failures"][0];
  CHECK(failure["location"]["uri"] == client.uri("in/one.txt"));
  CHECK(failure["location"]["range"]["start"] == Json{{"line", 0}, {"character", 4}});
  CHECK(failure["message"].get<std::string>().starts_with("`E` rejects"));
  CHECK(tests["files"] == Json::array({client.uri("in/one.txt")}));
  CHECK(tests["patterns"] == Json::array({{{"start", client.uri("in") + "/"}, {"end", ".txt"}}}));

  const Json unsaved = Json::array({{{"uri", client.uri("in/one.txt")}, {"text", "n + n"}}});
  CHECK(listed_tests(client, "a.g", {{"fresh", true}, {"unsaved", unsaved}})["samples"][0]["outcome"] == "passed");
}

TEST_CASE("a sample that cannot be run does not pass") {
  TestClient client;
  client.open("a.g", "# @sample(from=nope) n\n# @sample(file=none/*)\n# @sample(parses=) n\n# @sample n\nE -> n\n");
  client.open("a.lark", "// @sample n\nstart: \"n\" (\n");
  std::vector<std::string> outcomes;
  for (const std::string name : {"a.g", "a.lark"}) {
    for (const Json& sample : listed_tests(client, name).value("samples", Json())) {
      outcomes.push_back(sample["outcome"]);
      CHECK(sample["failures"].empty() == (sample["outcome"] == "passed"));
    }
  }
  CHECK(outcomes == std::vector<std::string>{"failed", "failed", "error", "passed", "error"});
}

}  // namespace earley::testing
