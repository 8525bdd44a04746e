#include <doctest/doctest.h>

#include <string>

#include "tests/client/test_client.h"

namespace earley::testing {
namespace {

TEST_CASE("a profile puts lenses on the costly decisions") {
  TestClient client;
  client.open("T.g4", "grammar T;\n// @sample fxx?\ns: 'f' 'x'* '!' EOF | 'f' 'x'* '?' EOF;\n");
  const auto lenses = [&] { return client.request("textDocument/codeLens", client.document("T.g4")).dump(); };
  CHECK(lenses().find("look-ahead") == std::string::npos);
  client.command("earley.profile", {{"uri", client.uri("T.g4")}});
  CHECK(client.shown_text().find("which alternative `s` takes") != std::string::npos);
  CHECK(lenses().find("look-ahead #1: 57%, up to 4 tokens") != std::string::npos);
}

TEST_CASE("a sample with too many parses to count is still ambiguous at a place") {
  std::string sum = "n";
  for (int operand = 0; operand < 8000; ++operand) sum += " + n";
  TestClient client;
  client.open("sum.g", "# @sample " + sum + "\nE -> E + E | n\n");
  const Json lenses = client.request("textDocument/codeLens", client.document("sum.g"));
  CHECK(lenses[0]["command"]["title"].get<std::string>().find("too many parses to count") != std::string::npos);
}

}  // namespace
}  // namespace earley::testing
