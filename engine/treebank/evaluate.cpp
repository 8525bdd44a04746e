#include <fmt/format.h>

#include <algorithm>

#include "engine/text/display.h"
#include "engine/treebank/treebank.h"

namespace earley::inline treebank {
namespace {

struct TaggedWord {
  const BracketNode* word;
  /// Empty where the word has siblings.
  std::string_view tag;
};

bool is_part_of_speech(const BracketTree& tree, uint32_t index) {
  return tree.nodes[index].end == index + 2 && tree.nodes[index + 1].is_word;
}

std::vector<TaggedWord> tagged_words(const BracketTree& tree) {
  std::vector<TaggedWord> words;
  for (const BracketNode& node : tree.nodes) {
    if (!node.is_word) continue;
    words.push_back({&node, is_part_of_speech(tree, node.parent) ? tree.nodes[node.parent].text : std::string_view()});
  }
  return words;
}

/// `is_kept` is by word.
std::vector<Constituent> scored_constituents(const BracketTree& tree, const std::vector<bool>& is_kept,
                                             const EvalOptions& options) {
  std::vector<uint32_t> kept_before{0};
  size_t word = 0;
  for (const BracketNode& node : tree.nodes) {
    kept_before.push_back(kept_before.back() + (node.is_word && is_kept[word++] ? 1 : 0));
  }
  std::vector<Constituent> constituents;
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    const BracketNode& node = tree.nodes[index];
    if (node.is_word || node.text.empty() || is_part_of_speech(tree, index) || options.ignored.contains(node.text))
      continue;
    if (kept_before[index] == kept_before[node.end]) continue;
    constituents.push_back({kept_before[index], kept_before[node.end], node.text == "PRT" ? "ADVP" : node.text});
  }
  return constituents;
}

Diagnostic mismatch(Location where, std::string message, Location gold_where, std::string gold_message) {
  return {where, Severity::Error, "sentence-mismatch", std::move(message), {{gold_where, std::move(gold_message)}}};
}

std::optional<Diagnostic> word_mismatch(const TreebankTree& gold, const TreebankTree& test) {
  const std::vector<TaggedWord> gold_words = tagged_words(gold.tree);
  const std::vector<TaggedWord> test_words = tagged_words(test.tree);
  for (size_t index = 0; index < std::min(gold_words.size(), test_words.size()); ++index) {
    const BracketNode& expected = *gold_words[index].word;
    const BracketNode& found = *test_words[index].word;
    if (expected.text == found.text) continue;
    return mismatch(
        {test.where.file, found.where},
        fmt::format("This word is `{}`, but the gold tree has `{}`.", excerpt(found.text), excerpt(expected.text)),
        {gold.where.file, expected.where}, "The gold tree's word.");
  }
  if (gold_words.size() == test_words.size()) return std::nullopt;
  return mismatch(
      test.where,
      fmt::format("This tree has {}, but the gold tree has {}.", counted(test_words.size(), "word"), gold_words.size()),
      gold.where, "The gold tree.");
}

SentenceScore score_sentence(const TreebankTree& gold, const TreebankTree& test, const EvalOptions& options) {
  const std::vector<TaggedWord> gold_words = tagged_words(gold.tree);
  const std::vector<TaggedWord> test_words = tagged_words(test.tree);
  SentenceScore score{test.where};
  std::vector<bool> is_kept;
  for (size_t index = 0; index < gold_words.size(); ++index) {
    is_kept.push_back(!options.ignored.contains(gold_words[index].tag));
    if (!is_kept.back()) continue;
    ++score.words;
    if (gold_words[index].tag == test_words[index].tag) ++score.tags_matched;
  }
  score.match = match_constituents(scored_constituents(gold.tree, is_kept, options),
                                   scored_constituents(test.tree, is_kept, options));
  return score;
}

}  // namespace

Evaluation evaluate(std::span<const TreebankTree> gold, std::span<const TreebankTree> test,
                    const EvalOptions& options) {
  Evaluation evaluation;
  const size_t pairs = std::min(gold.size(), test.size());
  for (size_t index = 0; index < pairs; ++index) {
    if (test[index].tree.nodes.empty()) {
      ++evaluation.skipped;
    } else if (std::optional<Diagnostic> error = word_mismatch(gold[index], test[index])) {
      return {.error = std::move(error)};
    } else {
      evaluation.sentences.push_back(score_sentence(gold[index], test[index], options));
    }
  }
  if (gold.size() == test.size()) return evaluation;
  const std::string message = fmt::format("This tree has no partner: the other file has {}.", counted(pairs, "tree"));
  return {.error = Diagnostic{(gold.size() > pairs ? gold : test)[pairs].where, Severity::Error, "sentence-mismatch",
                              message}};
}

}  // namespace earley::inline treebank
