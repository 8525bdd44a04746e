#include "engine/treebank/training.h"

#include <doctest/doctest.h>

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "engine/analysis/text_parser.h"
#include "engine/text/words.h"
#include "engine/treebank/model_file.h"
#include "engine/treebank/model_ranking.h"
#include "engine/treebank/name_marks.h"
#include "engine/treebank/word_vectors.h"
#include "tests/support/fixtures.h"
#include "tests/treebank/toy_treebank.h"

using namespace earley;
using namespace earley::testing;

namespace {

Training trained_on(std::string_view treebank, TrainingOptions options) {
  return train_span_model(read_treebank(treebank, 0).trees, std::move(options));
}

/// After its way through a file.
std::shared_ptr<const SpanModel> toy_model() {
  static const auto model = std::make_shared<const SpanModel>(
      read_model(write_model(trained_on(toy_treebank(24, 1), {.width = 32, .epochs = 50}).model)).model.value());
  return model;
}

std::string parsed_by(const SpanModel& model, std::string_view text) {
  Words words;
  for (const Span word : blank_separated(text, {0, static_cast<uint32_t>(text.size())})) words.push_back(word.in(text));
  return write_bracket_tree(model.parse({&words, 1}).front());
}

/// The model's two best readings, or as many as it gives.
std::vector<std::string> ranked_by_toy_model(const std::string& rules, std::string_view text) {
  const auto language = load(rules, "test.cfg");
  TextParser parser(*language);
  const Parse parse = parser.parse(text);
  REQUIRE(parse.accepted());
  std::vector<std::string> trees;
  for (const Tree& tree : ModelRanker(toy_model(), *language).best(parse.forest, text, 2).trees)
    trees.push_back(write_bracket_tree(NameMarks().treebank_tree(language->grammar(), tree, text)));
  return trees;
}

}  // namespace

TEST_CASE("a toy treebank is learnt") {
  for (const TreebankTree& gold : read_treebank(toy_treebank(12, 2), 0).trees) {
    std::string text;
    for (const BracketNode& node : gold.tree.nodes) text += node.is_word ? node.text + ' ' : "";
    CHECK(parsed_by(*toy_model(), text) == write_bracket_tree(gold.tree));
  }
  CHECK(parsed_by(*toy_model(), "we saw the zébu") == "[S [NP [PRP we]] [VP [V saw] [NP [D the] [N zébu]]]]");
}

TEST_CASE("a model ranks the readings of a grammar, also of one with other rules than its treebank's") {
  const std::string rules =
      "S -> NP VP\nVP -> V NP | VP PP\nNP -> 'we' | 'the' N | NP PP\nPP -> 'with' NP\nV -> 'saw'\n"
      "N -> 'dog' | 'lens' | 'tail'\n";
  const std::string noun = "[VP [V saw] [NP [NP the [N dog]] [PP";
  const std::string verb = "[VP [VP [V saw] [NP the [N dog]]] [PP";
  const std::vector<std::string> lens = ranked_by_toy_model(rules, "we saw the dog with the lens");
  REQUIRE(lens.size() == 2);
  CHECK(lens[0].find(verb) != std::string::npos);
  CHECK(lens[1].find(noun) != std::string::npos);
  CHECK(ranked_by_toy_model(rules, "we saw the dog with the tail").at(0).find(noun) != std::string::npos);

  const std::vector<std::string> endless = ranked_by_toy_model(rules + "N -> N\n", "we saw the dog with the lens");
  CHECK(endless.at(0) == lens[0]);
}

TEST_CASE("the model depends on the seed, and not on the order in which its jobs run") {
  const auto model_with = [](uint64_t seed, const SideBySide& side_by_side) {
    return trained_on(toy_treebank(9, 1), {.seed = seed, .width = 4, .epochs = 2, .side_by_side = side_by_side})
        .model.weights;
  };
  const auto backwards = [](const std::function<void()>& one, const std::function<void()>& other) {
    other();
    one();
  };
  CHECK(model_with(1, {}) == model_with(1, backwards));
  CHECK(model_with(1, {}) != model_with(2, {}));
}

TEST_CASE("training takes chains, bare words and a root with no label, and holds out one tree in twenty") {
  std::string treebank = "( (A (B (C x y))) z )\n(T w)\n(S";
  for (size_t word = 0; word <= kMaxModelWords; ++word) treebank += " w";
  const Training odd = trained_on(treebank + ")", {.width = 2, .epochs = 1});
  CHECK(odd.left_out == 1);
  CHECK(odd.held_out == 0);
  CHECK(odd.model.labels == std::vector<std::vector<std::string>>{{"TOP"}, {"A", "B", "C"}});

  treebank.clear();
  for (int tree = 0; tree < 200; ++tree) treebank += "(S (T w))";
  CHECK(trained_on(treebank, {.width = 2, .epochs = 1}).held_out == 10);
  CHECK(trained_on("(T w)", {}).obstacle.starts_with("the trees have no phrases"));
}

TEST_CASE("a model that is cut, damaged, foreign or of another format is refused") {
  const std::string bytes = write_model(*toy_model());
  CHECK(write_model(read_model(bytes).model.value()) == bytes);
  for (size_t size = 1; size < bytes.size(); size += size < 64 ? 1 : 997)
    CHECK(read_model(bytes.substr(0, size)).problem.starts_with("is a model that is cut short"));
  const auto changed_at = [&](size_t offset) {
    std::string changed = bytes;
    changed[offset] ^= 2;
    return read_model(changed).problem;
  };
  CHECK(changed_at(bytes.size() / 2).starts_with("is a model that is damaged"));
  CHECK(changed_at(bytes.find('\n') + 1).starts_with("is a model in format 3"));
  CHECK(read_model("S -> a").problem.starts_with("is not a model"));

  SpanModel unsound = *toy_model();
  unsound.labels.pop_back();
  CHECK(read_model(write_model(unsound)).problem.starts_with("is a model that is damaged"));
}

TEST_CASE("word vectors are read as GloVe and word2vec write them") {
  const auto read = [](std::string text) { return read_word_vectors(SourceFile("v.txt", std::move(text)), {}); };
  for (const std::string text : {"dog 3 4\n. . . 1 1\ncat 0 0\n",
                                 "\xEF\xBB\xBF"
                                 "2 2\r\ndog 3 4 \r\n\r\ncat 0 0"}) {
    const WordVectors vectors = read(text).vectors;
    CHECK(vectors.words.names() == std::vector<std::string>{"dog", "cat"});
    CHECK(vectors.of("Dog")[1] / vectors.of("dog")[0] == doctest::Approx(4.0 / 3));
    CHECK(vectors.of("zebu").empty());
  }
  CHECK(read("dog 1 2\ncat 1\n").error.value().message == "This word has 1 number, but the first has 2.");
  CHECK(read("dog 1 nan\n").error.value().where.span.begin == 6);
  CHECK(read("\n").error);
}
