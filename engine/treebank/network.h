// The span scorer's network (after Stern, Andreas and Klein 2017). Over `we saw stars`:
//
//   1. Each word is the sum of its features' embeddings: the word itself, and its first and last characters.
//   2. Two layers of LSTMs read the sentence in both directions. A word's tag is guessed from their output.
//   3. The fence posts are ₀ we ₁ saw ₂ stars ₃. The span `saw stars` is post 3 less post 1.
//   4. A small network turns that difference into a score for each label.
//   5. A tree weighs e to the sum of its phrases' scores. A phrase's probability is its trees' share of all weight.
#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "engine/treebank/all_cores.h"
#include "engine/treebank/span_chart.h"

namespace earley::inline treebank {

struct NetworkShape {
  /// Of an embedding, and of each direction of the encoder.
  uint32_t width = 0;
  uint32_t features = 0;
  /// Of the word vectors, or 0.
  uint32_t vector_width = 0;
  uint32_t tags = 0;
  uint32_t labels = 0;

  size_t weight_count() const;
};

struct WordInput {
  std::vector<uint32_t> features;
  /// Empty, or as long as NetworkShape::vector_width.
  std::span<const float> vector;
};

struct GoldPhrase {
  WordRange words;
  uint32_t label = 0;
};

/// At least one word. The rest is for training.
struct SentenceInput {
  std::vector<WordInput> words;
  std::vector<uint32_t> tags;
  std::vector<GoldPhrase> phrases;
};

/// Probabilities.
struct SentenceScores {
  /// By word, then by tag.
  std::vector<float> tags;
  /// By span, then by label. What a span's numbers leave of 1 is for no phrase at all.
  std::vector<float> labels;
};

/// A loss, and its derivatives by the weights.
struct Gradient {
  double loss = 0;
  /// For the first weights: all but the embeddings.
  std::vector<float> dense;
  /// Few embeddings take part. Each entry is where one starts among the weights, and has `width` values.
  std::vector<size_t> embeddings;
  std::vector<float> embedding_values;

  /// Adds the derivatives by the weights from `first` on to `sums`, as many as it holds.
  void add_to(std::span<float> sums, size_t first) const;
};

/// It refers to its weights. Threads may share it.
struct Network {
  NetworkShape shape;
  std::span<const float> weights;

  std::vector<SentenceScores> score(std::span<const SentenceInput> sentences) const;
  /// The loss is the negative logarithm of the probability of the right tags and phrases. `dropout` is the share of
  /// values that are hidden, at random, between the layers.
  void find_gradient(std::span<const SentenceInput> sentences, float dropout, std::mt19937_64& random,
                     const SideBySide& side_by_side, Gradient& gradient) const;
};

std::vector<float> initial_weights(const NetworkShape& shape, std::mt19937_64& random);

/// From 0 up to 1, and the same with every standard library.
inline float random_share(std::mt19937_64& random) { return static_cast<float>(random() >> 40) / (1 << 24); }

}  // namespace earley::inline treebank
