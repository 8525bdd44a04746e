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

/// What evalb keeps of a tree.
struct ScoredParts {
  std::vector<TaggedWord> words;
  std::vector<Constituent> constituents;
};

ScoredParts scored_parts(const TreebankTree& read, const EvalOptions& options) {
  const BracketTree& tree = read.tree;
  ScoredParts parts;
  std::vector<uint32_t> kept_before{0};
  for (const BracketNode& node : tree.nodes) {
    const bool has_tag = node.is_word && is_part_of_speech(tree, node.parent);
    const std::string_view tag = has_tag ? tree.nodes[node.parent].text : std::string_view();
    if (node.is_word && !(has_tag && options.ignored.contains(tag))) parts.words.push_back({&node, tag});
    kept_before.push_back(parts.words.size());
  }
  const auto add = [&](uint32_t begin, uint32_t end, const std::string& label) {
    if (begin < end && !options.ignored.contains(label))
      parts.constituents.push_back({begin, end, label == "PRT" ? "ADVP" : label});
  };
  for (uint32_t outer = 0; outer < read.outer_brackets; ++outer) add(0, kept_before.back(), "");
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    const BracketNode& node = tree.nodes[index];
    if (!node.is_word && !is_part_of_speech(tree, index)) add(kept_before[index], kept_before[node.end], node.text);
  }
  return parts;
}

std::optional<Diagnostic> word_mismatch(Location gold_where, std::span<const TaggedWord> gold, Location test_where,
                                        std::span<const TaggedWord> test) {
  const auto mismatch = [](Location where, const std::string& message, RelatedLocation in_gold) {
    return Diagnostic{
        where, Severity::Warning, "sentence-mismatch", message + " The sentence is left out.", {std::move(in_gold)}};
  };
  if (gold.size() != test.size()) {
    return mismatch(test_where,
                    fmt::format("Punctuation aside, this tree has {}, but the gold tree has {}.",
                                counted(test.size(), "word"), gold.size()),
                    {gold_where, "The gold tree."});
  }
  for (size_t index = 0; index < gold.size(); ++index) {
    const BracketNode& expected = *gold[index].word;
    const BracketNode& found = *test[index].word;
    if (expected.text == found.text) continue;
    return mismatch(
        {test_where.file, found.where},
        fmt::format("This word is `{}`, but the gold tree has `{}`.", excerpt(found.text), excerpt(expected.text)),
        {{gold_where.file, expected.where}, "The gold tree's word."});
  }
  return std::nullopt;
}

void add_sentence(const TreebankTree& gold_tree, const TreebankTree& test_tree, const EvalOptions& options,
                  Evaluation& evaluation) {
  ScoredParts gold = scored_parts(gold_tree, options);
  ScoredParts test = scored_parts(test_tree, options);
  auto mismatch =
      test.words.empty() ? std::nullopt : word_mismatch(gold_tree.where, gold.words, test_tree.where, test.words);
  if (test.words.empty() || mismatch) {
    evaluation.failed += {.gold = gold.constituents.size(), .test = test.constituents.size()};
    if (mismatch) evaluation.mismatches.push_back(std::move(*mismatch));
    if (!mismatch) ++evaluation.skipped;
    return;
  }
  SentenceScore& score = evaluation.sentences.emplace_back(
      SentenceScore{test_tree.where, match_constituents(std::move(gold.constituents), std::move(test.constituents)),
                    gold.words.size()});
  for (size_t index = 0; index < gold.words.size(); ++index)
    score.tags_matched += gold.words[index].tag == test.words[index].tag ? 1 : 0;
}

}  // namespace

Evaluation evaluate(std::span<const TreebankTree> gold, std::span<const TreebankTree> test,
                    const EvalOptions& options) {
  Evaluation evaluation;
  const size_t pairs = std::min(gold.size(), test.size());
  for (size_t index = 0; index < pairs; ++index) add_sentence(gold[index], test[index], options, evaluation);
  if (gold.size() == test.size()) return evaluation;
  const std::string message = fmt::format("This tree has no partner: the other file has {}.", counted(pairs, "tree"));
  return {.error = Diagnostic{(gold.size() > pairs ? gold : test)[pairs].where, Severity::Error, "sentence-mismatch",
                              message}};
}

}  // namespace earley::inline treebank
