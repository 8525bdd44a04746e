#include <doctest/doctest.h>

#include <string>
#include <utility>

#include "engine/treebank/model_file.h"
#include "engine/treebank/training.h"
#include "tests/client/test_client.h"

namespace earley::testing {
namespace {

std::string model_learnt_from(std::string_view tree) {
  return write_model(train_span_model(read_treebank(tree, 0).trees, {.width = 8, .epochs = 150}).model);
}

}  // namespace

TEST_CASE("a @model tag orders the readings in the editor, by what its file holds now") {
  const auto first_reading_with = [](const std::string& model) {
    ClientOptions options;
    options.settings.emplace("budget", 0);
    TestClient client(std::move(options));
    client.write_file("toy.model", model);
    client.open("a.cfg", "# @model toy.model\n# @sample(parses=2) a b c\nS -> S S | W\nW -> 'a' | 'b' | 'c'\n");
    client.wait_for_idle();
    const std::string hover = client.request("textDocument/hover", client.at("a.cfg", "@sample"))["contents"]["value"];
    const size_t begin = hover.find("1. ") + 3;
    return hover.substr(begin, hover.find("  ", begin) - begin) +
           (hover.find("score") == std::string::npos ? ", unranked" : "");
  };
  CHECK(first_reading_with(model_learnt_from("(S (S (W a) (W b)) (W c))")) == "(a b) c");
  CHECK(first_reading_with(model_learnt_from("(S (W a) (S (W b) (W c)))")) == "a (b c)");
  CHECK(first_reading_with("no model").ends_with("unranked"));
}

}  // namespace earley::testing
