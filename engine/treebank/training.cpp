#include "engine/treebank/training.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "engine/grammar/random_sentences.h"
#include "engine/treebank/adam.h"

namespace earley::inline treebank {

namespace {

/// The learning rate rises to its peak during the warm-up, and then falls evenly to 0.
constexpr float kPeakRate = 0.005F;
constexpr float kWarmUpShare = 0.04F;
constexpr float kDropout = 0.3F;
constexpr float kWordDropout = 0.1F;
constexpr size_t kUsualEpochs = 30;
/// A small treebank gets more epochs, so that it has so many steps.
constexpr size_t kFewestSteps = 400;

/// A step learns from so many shards of sentences, which can be worked on side by side. Their number is fixed, and
/// their gradients are added in order, so that the cores make no difference.
constexpr size_t kShardsPerStep = 4;
constexpr size_t kMostWordsPerShard = 160;
constexpr size_t kFewestShardsPerEpoch = 64;

/// One tree in so many is held out, unless that gives too few to go by.
constexpr size_t kHeldOutOneIn = 20;
constexpr size_t kFewestHeldOut = 10;
constexpr size_t kMostHeldOut = 1'000;

/// Past so many features, one needs to occur twice.
constexpr size_t kFeaturesAlwaysKept = 2'000;

/// Unlike the standard shuffle, it is the same with every standard library.
template <typename Item>
void shuffle_items(std::vector<Item>& items, std::mt19937_64& random) {
  for (size_t count = items.size(); count > 1; --count) std::swap(items[count - 1], items[random_below(random, count)]);
}

Words words_of(const BracketTree& tree) {
  Words words;
  for (const BracketNode& node : tree.nodes) {
    if (node.is_word) words.emplace_back(node.text);
  }
  return words;
}

class Trainer {
 public:
  Trainer(std::vector<TreebankTree> trees, TrainingOptions options)
      : trees_(std::move(trees)), options_(std::move(options)), random_(options_.seed) {}

  Training run() && {
    hold_out();
    model_.width = options_.width;
    model_.vectors = std::move(options_.vectors);
    choose_features();
    for (const TreebankTree& entry : learnt_) examples_.push_back(example_of(entry.tree));
    result_.obstacle = obstacle();
    if (result_.obstacle.empty()) learn();
    result_.model = std::move(model_);
    return std::move(result_);
  }

 private:
  /// Numbers of examples.
  using Shard = std::vector<size_t>;

  void hold_out() {
    result_.left_out =
        std::erase_if(trees_, [](const TreebankTree& entry) { return words_of(entry.tree).size() > kMaxModelWords; });
    for (TreebankTree& entry : trees_) {
      entry.outer_brackets = 0;
      if (entry.tree.nodes.front().text.empty()) entry.tree.nodes.front().text = "TOP";
    }
    shuffle_items(trees_, random_);
    const size_t share = std::min(trees_.size() / kHeldOutOneIn, kMostHeldOut);
    result_.held_out = share < kFewestHeldOut ? 0 : share;
    result_.learnt_from = trees_.size() - result_.held_out;
    learnt_ = std::span(trees_).first(result_.learnt_from);
    checked_ = result_.held_out == 0 ? learnt_ : std::span(trees_).last(result_.held_out);
  }

  void choose_features() {
    std::unordered_map<std::string, size_t> counts;
    for (const TreebankTree& entry : learnt_) {
      for (const std::string_view word : words_of(entry.tree)) {
        ++word_count_;
        for (const std::string& feature : features_of(word)) ++counts[feature];
      }
    }
    std::vector<std::pair<std::string, size_t>> sorted(counts.begin(), counts.end());
    std::ranges::sort(sorted, [](const auto& one, const auto& other) {
      return std::tie(other.second, one.first) < std::tie(one.second, other.first);
    });
    model_.features.add("");
    absences_.push_back(0);
    for (const auto& [feature, count] : sorted) {
      if (model_.features.size() >= (count > 1 ? kMaxModelFeatures : kFeaturesAlwaysKept)) break;
      model_.features.add(feature);
      absences_.push_back(1 / static_cast<float>(1 + count));
    }
  }

  SentenceInput example_of(const BracketTree& tree) {
    SentenceInput example = model_.input_for(words_of(tree));
    std::vector<uint32_t> words_before{0};
    for (const BracketNode& node : tree.nodes) words_before.push_back(words_before.back() + (node.is_word ? 1 : 0));
    std::vector<std::string> chain;
    for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
      const BracketNode& node = tree.nodes[index];
      if (node.is_word) {
        example.tags.push_back(
            model_.tags.add(is_part_of_speech(tree, node.parent) ? tree.nodes[node.parent].text : ""));
      } else if (!is_part_of_speech(tree, index)) {
        chain.push_back(node.text);
        if (tree.nodes[index + 1].end == node.end && !is_part_of_speech(tree, index + 1)) continue;
        const auto [label, is_new] = label_numbers_.try_emplace(std::exchange(chain, {}), model_.labels.size());
        if (is_new) model_.labels.push_back(label->first);
        example.phrases.push_back({{words_before[index], words_before[node.end]}, label->second});
      }
    }
    return example;
  }

  std::string obstacle() const {
    if (examples_.empty()) return fmt::format("limit: every tree has more than {} words", kMaxModelWords);
    if (model_.labels.empty()) return "the trees have no phrases to learn: each is one word with its part of speech";
    if (std::max<size_t>(model_.labels.size(), model_.tags.size()) <= kMaxModelLabels) return {};
    return fmt::format("limit: the trees have more than {} {}", kMaxModelLabels,
                       model_.tags.size() > kMaxModelLabels ? "parts of speech" : "labels and chains of labels");
  }

  /// A shard's sentences are about equally long, which keeps the encoder's products wide. Their number never changes.
  std::vector<Shard> shuffled_shards() {
    Shard order(examples_.size());
    std::iota(order.begin(), order.end(), 0);
    shuffle_items(order, random_);
    std::ranges::stable_sort(order, {}, [&](size_t example) { return examples_[example].words.size(); });
    const size_t wanted = std::min(kMostWordsPerShard, word_count_ / kFewestShardsPerEpoch);
    std::vector<Shard> shards;
    size_t words = wanted;
    for (const size_t example : order) {
      if (words >= wanted) {
        shards.emplace_back();
        words = 0;
      }
      shards.back().push_back(example);
      words += examples_[example].words.size();
    }
    shuffle_items(shards, random_);
    return shards;
  }

  /// New text has words and endings that the treebank lacks. So features are hidden at random, the rare ones often.
  SentenceInput disguised(SentenceInput example, std::mt19937_64& random) const {
    for (WordInput& word : example.words) {
      if (random_share(random) < kWordDropout + absences_[word.features.front()])
        word.features.front() = kUnknownWordFeature;
      size_t kept = 1;
      for (const uint32_t feature : std::span(word.features).subspan(1)) {
        if (random_share(random) >= absences_[feature]) word.features[kept++] = feature;
      }
      word.features.resize(kept);
    }
    return example;
  }

  /// Returns the loss. `progress` is the share of the training that is done with this step.
  double take_step(std::span<const Shard> shards, float progress, Adam& adam) {
    const uint64_t seed = random_();
    for_each_side_by_side(options_.side_by_side, 0, shards.size(), [&](size_t shard) {
      std::mt19937_64 random(seed + shard);
      std::vector<SentenceInput> sentences;
      for (const size_t example : shards[shard]) sentences.push_back(disguised(examples_[example], random));
      model_.network().find_gradient(sentences, kDropout, random, options_.side_by_side, gradients_[shard]);
    });
    const std::span<const Gradient> gradients = std::span(gradients_).first(shards.size());
    const float rate = kPeakRate * std::min(progress / kWarmUpShare, (1 - progress) / (1 - kWarmUpShare));
    adam.step(model_.weights, gradients, rate, options_.side_by_side);
    double loss = 0;
    for (const Gradient& gradient : gradients) loss += gradient.loss;
    return loss;
  }

  /// A sentence that `eval` would leave out counts as failed.
  double checked_f1() const {
    std::vector<Words> sentences;
    for (const TreebankTree& entry : checked_) sentences.push_back(words_of(entry.tree));
    std::vector<TreebankTree> parsed;
    for (BracketTree& tree : model_.parse(sentences, options_.side_by_side)) parsed.push_back({std::move(tree)});
    const Evaluation evaluation = evaluate(checked_, parsed);
    Parseval figures = evaluation.failed;
    for (const SentenceScore& score : evaluation.sentences) figures += score.match.figures;
    return figures.f1();
  }

  void learn() {
    model_.weights = initial_weights(model_.network().shape, random_);
    Adam adam(model_.weights.size());
    const size_t steps_per_epoch = (shuffled_shards().size() + kShardsPerStep - 1) / kShardsPerStep;
    const size_t epochs = options_.epochs.value_or(std::max(kUsualEpochs, kFewestSteps / steps_per_epoch));
    std::vector<float> best_weights;
    size_t steps = 0;
    // It stops early once half of the epochs have brought nothing.
    for (size_t epoch = 1; epoch <= epochs && epoch - result_.best.epoch <= epochs / 2 + 1; ++epoch) {
      const std::vector<Shard> shards = shuffled_shards();
      EpochReport report{epoch, epochs};
      for (size_t first = 0; first < shards.size(); first += kShardsPerStep) {
        const auto progress = static_cast<float>(++steps) / static_cast<float>(epochs * steps_per_epoch + 1);
        report.loss += take_step(std::span(shards).subspan(first, std::min(kShardsPerStep, shards.size() - first)),
                                 progress, adam);
      }
      report.loss /= static_cast<double>(word_count_);
      report.f1 = checked_f1();
      report.is_best = report.f1 >= result_.best.f1;
      if (report.is_best) {
        result_.best = report;
        best_weights = model_.weights;
      }
      if (options_.report) options_.report(report);
    }
    model_.weights = std::move(best_weights);
  }

  std::vector<TreebankTree> trees_;
  TrainingOptions options_;
  std::mt19937_64 random_;
  std::span<const TreebankTree> learnt_;
  std::span<const TreebankTree> checked_;
  size_t word_count_ = 0;
  /// By feature: how often it is hidden.
  std::vector<float> absences_;
  std::map<std::vector<std::string>, uint32_t> label_numbers_;
  std::vector<SentenceInput> examples_;
  std::array<Gradient, kShardsPerStep> gradients_;
  SpanModel model_;
  Training result_;
};

}  // namespace

Training train_span_model(std::vector<TreebankTree> trees, TrainingOptions options) {
  return Trainer(std::move(trees), std::move(options)).run();
}

}  // namespace earley::inline treebank
