#include "server/workspace/text_sync.h"

#include <doctest/doctest.h>

#include <random>

#include "tests/server/probes.h"

namespace earley::testing {
namespace {

std::string after_changes(std::string text, const std::vector<ContentChange>& changes,
                          ColumnUnit unit = ColumnUnit::Utf16) {
  return std::string(apply_changes(std::make_shared<const SourceFile>("a.g", std::move(text)), changes, unit)->text());
}

}  // namespace

TEST_CASE("columns count UTF-16 units, or bytes") {
  CHECK(after_changes("é😀b", {{lsp::Range{{0, 3}, {0, 4}}, "x"}}) == "é😀x");
  CHECK(after_changes("é😀b", {{lsp::Range{{0, 2}, {0, 6}}, "x"}}, ColumnUnit::Byte) == "éxb");
}

TEST_CASE("all three line ends end a line") {
  CHECK(after_changes("a\rb\r\nc\nd", {{lsp::Range{{1, 1}, {3, 0}}, ""}}) == "a\rbd");
}

TEST_CASE("an edit out of range clamps") {
  CHECK(after_changes("a\r\nb", {{lsp::Range{{0, 99}, {0, 99}}, "x"}}) == "ax\r\nb");
  CHECK(after_changes("a\nb", {{lsp::Range{{1, 0}, {99, 99}}, "x"}}) == "a\nx");
  CHECK(after_changes("abc", {{lsp::Range{{0, 2}, {0, 1}}, "x"}}) == "axc");
}

TEST_CASE("changes sent together do what they do one by one") {
  std::mt19937 random(1);
  const std::vector<std::string> pieces{"", "a", "\n", "\r", "\r\n", "😀", "é\nb"};
  const auto position = [&] {
    return lsp::Position{static_cast<uint32_t>(random() % 6), static_cast<uint32_t>(random() % 5)};
  };
  for (int round = 0; round < 10000; ++round) {
    std::string start;
    for (int count = 0; count < 10; ++count) start += pieces[random() % pieces.size()];
    std::vector<ContentChange> changes;
    std::string expected = start;
    for (int count = 0; count < 4; ++count) {
      const lsp::Position from = position();
      changes.push_back({lsp::Range{from, random() % 2 == 0 ? from : position()}, pieces[random() % pieces.size()]});
      if (random() % 20 == 0) changes.back().range.reset();
      expected = after_changes(expected, {changes.back()});
    }
    REQUIRE(after_changes(start, changes) == expected);
  }
}

TEST_CASE("a client that offers UTF-8 gets it, in both directions") {
  for (const std::string encoding : {"utf-8", "utf-16"}) {
    TestClient client({.capabilities = {{"general", {{"positionEncodings", {"utf-32", encoding}}}}}});
    CHECK(client.server_capabilities()["positionEncoding"] == encoding);
    client.open("a.g", "# @sample 😀 é é\nS -> '😀' 'é' 'é'\n");
    client.replace("a.g", "é\n", "?\n");
    const Json start = client.diagnostics("a.g").at(0)["range"]["start"];
    CHECK(start == Json{{"line", 0}, {"character", encoding == "utf-8" ? 18 : 15}});
  }
}

TEST_CASE("a document has one identity, and is answered in the spelling that opened it") {
  TestClient client({.session = with_probes()});
  const std::string opened = "file:///nowhere/a%20b+%c3%a9@.g";
  client.notify("textDocument/didOpen", {{"textDocument", {{"uri", opened}, {"version", 7}, {"text", "S -> a"}}}});
  CHECK(client.request("probe/text", {{"textDocument", {{"uri", "file:///nowhere/a%20b%2B%C3%A9%40.g"}}}}) == "S -> a");
  const Json published = client.next("textDocument/publishDiagnostics");
  CHECK(published["uri"] == opened);
  CHECK(published["version"] == 7);
}

TEST_CASE("a request sees the text as it was when it was sent") {
  TestClient client({.session = with_probes()});
  client.open("a.g", "S -> a");
  const Json before = client.start("probe/text", client.document("a.g"));
  client.replace("a.g", "a", "b");
  const Json after = client.start("probe/text", client.document("a.g"));
  client.close("a.g");
  CHECK(client.reply_to(before)["result"] == "S -> a");
  CHECK(client.reply_to(after)["result"] == "S -> b");
}

}  // namespace earley::testing
