// Labelled brackets, and what `induce` and `eval` do with them.
#include <algorithm>

#include "engine/treebank/treebank.h"
#include "tests/fuzz/checks.h"

using namespace earley;
using namespace earley::fuzzing;

namespace {

void check_round_trip(const BracketTree& tree) {
  const BracketTrees again = read_bracket_trees(write_bracket_tree(tree));
  const auto are_same = [](const BracketNode& one, const BracketNode& other) {
    return one.text == other.text && one.is_word == other.is_word && one.parent == other.parent && one.end == other.end;
  };
  require(!again.error && again.trees.size() == 1 && std::ranges::equal(tree.nodes, again.trees[0].nodes, are_same),
          "a written tree reads back the same");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text = text_of(data, size);
  for (const BracketTree& tree : read_bracket_trees(text).trees) {
    for (const BracketNode& node : tree.nodes) check_span(text, node.where);
    check_round_trip(tree);
  }

  const Treebank treebank = read_treebank(text, kMainFile);
  if (treebank.error) check_span(text, treebank.error->where.span);
  const Evaluation itself = evaluate(treebank.trees, treebank.trees);
  require(!itself.error, "a treebank has its own sentences");
  for (const SentenceScore& score : itself.sentences) {
    require(score.match.figures.f1() == 1 && score.match.figures.crossing == 0, "a tree agrees with itself");
  }
  if (itself.sentences.empty()) return 0;
  induce_grammar(treebank.trees);
  evaluate(std::span(treebank.trees).first(1), std::span(treebank.trees).last(1));
  return 0;
}
