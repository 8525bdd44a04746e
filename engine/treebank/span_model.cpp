#include "engine/treebank/span_model.h"

#include <algorithm>

#include "engine/base/preorder.h"
#include "engine/text/characters.h"

namespace earley::inline treebank {

namespace {

constexpr size_t kLongestBeginning = 3;
constexpr size_t kLongestEnding = 4;
/// A phrase that is likelier than this raises the F1 that can be expected. It is about half of that F1.
constexpr double kLeastPhraseProbability = 0.42;
/// So many words go through the network together.
constexpr size_t kWordsParsedAtOnce = 400;

std::string shape_of(std::string_view word) {
  std::string shape;
  for (const char c : word) {
    const char kind = is_upper(c) ? 'A' : is_lower(c) || !is_ascii(c) ? 'a' : is_digit(c) ? '0' : c;
    if (!shape.ends_with(kind)) shape += kind;
  }
  return shape;
}

/// The number of the likeliest choice, in one row of a table with `count` choices to a row.
uint32_t likeliest(std::span<const float> table, size_t row, size_t count) {
  const std::span<const float> choices = table.subspan(row * count, count);
  return static_cast<uint32_t>(std::ranges::max_element(choices) - choices.begin());
}

BracketTree best_tree_of(const SpanModel& model, const Words& words, const SentenceScores& scores) {
  const auto length = static_cast<uint32_t>(words.size());
  const size_t label_count = model.labels.size();
  std::vector<double> gains(span_count(length));
  for (size_t span = 0; span < gains.size(); ++span)
    gains[span] =
        scores.labels[span * label_count + likeliest(scores.labels, span, label_count)] - kLeastPhraseProbability;
  const auto tag_of = [&](uint32_t word) -> const std::string& {
    return model.tags.names()[likeliest(scores.tags, word, model.tags.size())];
  };
  // A tree needs a root.
  if (length > 1 || tag_of(0).empty()) gains[span_index(0, length)] = 1;
  const std::vector<WordRange> phrases = best_bracketing(gains, length);

  BracketTree tree;
  struct OpenPhrase {
    uint32_t node = kNone;
    uint32_t end = kNone;
  };
  std::vector<OpenPhrase> open(1);
  auto next = phrases.begin();
  for (uint32_t word = 0; word < length; ++word) {
    while (open.back().end == word) open.pop_back();
    for (; next != phrases.end() && next->begin == word; ++next) {
      for (const std::string& label : model.labels[likeliest(scores.labels, span_index(word, next->end), label_count)])
        open.push_back({tree.add(label, false, open.back().node), next->end});
    }
    const std::string& tag = tag_of(word);
    tree.add(std::string(words[word]), true, tag.empty() ? open.back().node : tree.add(tag, false, open.back().node));
  }
  set_subtree_ends(tree.nodes);
  return tree;
}

}  // namespace

uint32_t Vocabulary::add(const std::string& name) {
  const auto [entry, is_new] = numbers_.try_emplace(name, size());
  if (is_new) names_.push_back(name);
  return entry->second;
}

uint32_t Vocabulary::find(const std::string& name) const {
  const auto entry = numbers_.find(name);
  return entry == numbers_.end() ? uint32_t{kNone} : entry->second;
}

std::span<const float> WordVectors::of(std::string_view word) const {
  uint32_t index = words.find(std::string(word));
  if (index == kNone) index = words.find(in_lower_case(word));
  return index == kNone ? std::span<const float>() : std::span(values).subspan(size_t{index} * width, width);
}

std::string in_lower_case(std::string_view word) {
  std::string lower(word);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

std::vector<std::string> features_of(std::string_view word) {
  std::string plain = in_lower_case(word);
  std::ranges::replace_if(plain, is_digit, '0');
  // The first byte tells the kinds apart.
  std::vector<std::string> features{'=' + plain, '#' + shape_of(word)};
  for (size_t count = 0, end = 0; count < kLongestBeginning && end < word.size(); ++count) {
    end = character_end(word, end);
    features.push_back('^' + std::string(word.substr(0, end)));
  }
  for (size_t count = 0, begin = plain.size(); count < kLongestEnding && begin > 0; ++count) {
    --begin;
    while (begin > 0 && is_continuation_byte(plain[begin])) --begin;
    features.push_back('$' + plain.substr(begin));
  }
  return features;
}

Network SpanModel::network() const {
  return {{width, features.size(), vectors.width, tags.size(), static_cast<uint32_t>(labels.size())}, weights};
}

SentenceInput SpanModel::input_for(const Words& words) const {
  SentenceInput sentence;
  for (const std::string_view word : words) {
    WordInput& input = sentence.words.emplace_back(WordInput{.vector = vectors.of(word)});
    for (const std::string& name : features_of(word)) {
      if (const uint32_t feature = features.find(name); feature != kNone) {
        input.features.push_back(feature);
      } else if (input.features.empty()) {
        input.features.push_back(kUnknownWordFeature);
      }
    }
  }
  return sentence;
}

std::vector<BracketTree> SpanModel::parse(std::span<const Words> sentences, const SideBySide& side_by_side) const {
  std::vector<size_t> group_starts{0};
  for (size_t index = 0, words = 0; index < sentences.size(); ++index) {
    words += sentences[index].size();
    if (words < kWordsParsedAtOnce && index + 1 < sentences.size()) continue;
    group_starts.push_back(index + 1);
    words = 0;
  }
  std::vector<BracketTree> trees(sentences.size());
  for_each_side_by_side(side_by_side, 0, group_starts.size() - 1, [&](size_t group) {
    std::vector<SentenceInput> inputs;
    size_t index = group_starts[group];
    for (size_t next = index; next < group_starts[group + 1]; ++next) inputs.push_back(input_for(sentences[next]));
    for (const SentenceScores& scores : network().score(inputs)) {
      trees[index] = best_tree_of(*this, sentences[index], scores);
      ++index;
    }
  });
  return trees;
}

}  // namespace earley::inline treebank
