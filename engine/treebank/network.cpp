#include "engine/treebank/network.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "engine/base/ids.h"
#include "engine/treebank/layers.h"

namespace earley::inline treebank {

namespace {

constexpr size_t kEncoderLayers = 2;
/// A wrong span that is less likely than this is left out of the gradient. Most are, which saves a fifth of the time.
constexpr double kNegligibleSpan = 1e-4;

/// Where each matrix lies among the weights.
struct WeightLayout {
  explicit WeightLayout(const NetworkShape& shape) {
    const Index width = shape.width;
    for (size_t layer = 0; layer < kEncoderLayers; ++layer) {
      for (LstmWeights& direction : encoder[layer])
        direction = {affine(4 * width, layer == 0 ? width + shape.vector_width : 2 * width), block(4 * width, width)};
    }
    tagger = affine(shape.tags, 2 * width);
    posts = affine(2 * width, 2 * width);
    labeller = affine(shape.labels, 2 * width);
    embeddings = block(width, Index{shape.features} + 2);
  }

  WeightBlock block(Index rows, Index columns) { return {std::exchange(size, size + rows * columns), rows, columns}; }
  Affine affine(Index rows, Index columns) { return {block(rows, columns), block(rows, 1)}; }

  size_t size = 0;
  /// By layer: forward, then backward.
  std::array<std::array<LstmWeights, 2>, kEncoderLayers> encoder;
  Affine tagger;
  Affine posts;
  Affine labeller;
  /// A column for each feature, and then for the marks before and after a sentence.
  WeightBlock embeddings;
};

/// Some sentences' way through the network, and for training the way back. Each word is a column of the matrices, and
/// so are the marks around each sentence.
class NetworkPass {
 public:
  NetworkPass(const Network& network, std::span<const SentenceInput> sentences, Dropout dropout,
              const SideBySide& side_by_side)
      : shape_(network.shape),
        layout_(shape_),
        weights_(network.weights.data()),
        sentences_(sentences),
        side_by_side_(side_by_side),
        width_(shape_.width) {
    for (const SentenceInput& sentence : sentences) starts_.push_back(starts_.back() + sentence.words.size() + 2);
    encode(dropout);
    tag_shares_ = layout_.tagger.apply(weights_, encoded_);
    softmax_columns(tag_shares_);
    // Post k of a sentence is after its kth word. It has what the encoder has read on the way to it from each side.
    post_inputs_.resize(2 * width_, columns() - 1);
    post_inputs_ << encoded_.topLeftCorner(width_, columns() - 1), encoded_.bottomRightCorner(width_, columns() - 1);
    posts_ = Matrix::Zero(layout_.posts.matrix.rows, post_inputs_.cols());
    add_product(posts_, layout_.posts.matrix.in(weights_), post_inputs_);
  }

  SentenceScores scores(size_t sentence) const {
    SpanLayers spans = score_spans(sentence);
    for (Index span = 0; span < spans.shares.cols(); ++span)
      spans.shares.col(span) *= static_cast<float>(spans.probabilities.of_span[span]);
    return {{tag_shares_.col(starts_[sentence] + 1).data(), tag_shares_.col(starts_[sentence + 1] - 1).data()},
            {spans.shares.data(), spans.shares.data() + spans.shares.size()}};
  }

  void go_back(Gradient& gradient) {
    gradient.loss = 0;
    gradient.dense.assign(layout_.embeddings.offset, 0);
    Matrix by_tags = Matrix::Zero(shape_.tags, columns());
    Matrix by_posts = Matrix::Zero(posts_.rows(), posts_.cols());
    for (size_t sentence = 0; sentence < sentences_.size(); ++sentence) {
      add_tag_loss(sentence, by_tags, gradient);
      add_phrase_loss(sentence, by_posts, gradient);
    }
    float* const dense = gradient.dense.data();
    Matrix by_values = layout_.tagger.go_back(weights_, encoded_, by_tags, dense);
    const Matrix by_post_inputs = layout_.posts.matrix.go_back(weights_, post_inputs_, by_posts, dense);
    by_values.topLeftCorner(width_, columns() - 1) += by_post_inputs.topRows(width_);
    by_values.bottomRightCorner(width_, columns() - 1) += by_post_inputs.bottomRows(width_);
    for (size_t layer = kEncoderLayers; layer-- > 0;) {
      by_values.array() *= masks_[layer + 1].array();
      std::array<Matrix, 2> by_inputs;
      for_each_side_by_side(side_by_side_, 0, 2, [&](size_t way) {
        by_inputs[way] = lstms_[2 * layer + way].go_back(by_values.middleRows(way * width_, width_), dense);
      });
      by_values = by_inputs[0] + by_inputs[1];
    }
    by_values.array() *= masks_[0].array();
    gradient.embeddings.clear();
    gradient.embedding_values.clear();
    for_each_feature([&](Index column, Index feature) {
      gradient.embeddings.push_back(layout_.embeddings.offset + feature * width_);
      const float* const values = by_values.col(column).data();
      gradient.embedding_values.insert(gradient.embedding_values.end(), values, values + width_);
    });
  }

 private:
  /// With a column for each span of one sentence.
  struct SpanLayers {
    Matrix hidden;
    /// Of each label, if the span is a phrase.
    Matrix shares;
    /// The logarithm of the sum over its labels.
    std::vector<double> scores;
    SpanProbabilities probabilities;
  };

  Index columns() const { return starts_.back(); }

  template <typename Visit>
  void for_each_feature(Visit visit) const {
    Index column = 0;
    for (const SentenceInput& sentence : sentences_) {
      visit(column++, shape_.features);
      for (const WordInput& word : sentence.words) {
        for (const uint32_t feature : word.features) visit(column, feature);
        ++column;
      }
      visit(column++, shape_.features + 1);
    }
  }

  Matrix embedded() const {
    Matrix values = Matrix::Zero(width_ + shape_.vector_width, columns());
    for_each_feature([&](Index column, Index feature) {
      values.col(column).head(width_) += layout_.embeddings.in(weights_).col(feature);
    });
    for (size_t sentence = 0; sentence < sentences_.size(); ++sentence) {
      Index column = starts_[sentence];
      for (const WordInput& word : sentences_[sentence].words)
        std::ranges::copy(word.vector, values.col(++column).data() + width_);
    }
    return values;
  }

  void encode(Dropout& dropout) {
    const auto drop = [&](Matrix& values) {
      values.array() *= masks_.emplace_back(dropout.mask(values.rows(), values.cols())).array();
    };
    encoded_ = embedded();
    drop(encoded_);
    for (size_t layer = 0; layer < kEncoderLayers; ++layer) {
      lstms_.emplace_back(layout_.encoder[layer][0], weights_, starts_, Lstm::Way::Forward, dropout);
      lstms_.emplace_back(layout_.encoder[layer][1], weights_, starts_, Lstm::Way::Backward, dropout);
      Matrix outputs(2 * width_, columns());
      for_each_side_by_side(side_by_side_, 0, 2, [&](size_t way) {
        lstms_[2 * layer + way].run(encoded_, outputs.middleRows(way * width_, width_));
      });
      encoded_ = std::move(outputs);
      drop(encoded_);
    }
  }

  /// The first layer is linear, so it is applied to each post once, and not to each difference.
  SpanLayers score_spans(size_t sentence) const {
    const auto words = static_cast<uint32_t>(sentences_[sentence].words.size());
    const auto posts = posts_.middleCols(starts_[sentence], words + 1);
    const auto bias = layout_.posts.bias.in(weights_).col(0);
    SpanLayers spans{Matrix(posts_.rows(), span_count(words))};
    for (uint32_t end = 1; end <= words; ++end) {
      for (uint32_t begin = 0; begin < end; ++begin)
        spans.hidden.col(span_index(begin, end)) = (posts.col(end) - posts.col(begin) + bias).cwiseMax(0.0F);
    }
    spans.shares = layout_.labeller.apply(weights_, spans.hidden);
    spans.scores = softmax_columns(spans.shares);
    spans.probabilities = span_probabilities(spans.scores, words);
    return spans;
  }

  void add_tag_loss(size_t sentence, Matrix& by_tags, Gradient& gradient) const {
    Index column = starts_[sentence];
    for (const uint32_t tag : sentences_[sentence].tags) {
      ++column;
      gradient.loss -= std::log(tag_shares_(tag, column));
      by_tags.col(column) = tag_shares_.col(column);
      by_tags(tag, column) -= 1;
    }
  }

  void add_phrase_loss(size_t sentence, Matrix& by_posts, Gradient& gradient) const {
    const SpanLayers spans = score_spans(sentence);
    gradient.loss += spans.probabilities.log_total;
    std::vector<uint32_t> gold(spans.scores.size(), kNone);
    for (const GoldPhrase& phrase : sentences_[sentence].phrases) {
      const size_t span = span_index(phrase.words.begin, phrase.words.end);
      gold[span] = phrase.label;
      gradient.loss -= spans.scores[span] + std::log(spans.shares(phrase.label, span));
    }
    std::vector<WordRange> kept;
    for (uint32_t end = 1; end <= sentences_[sentence].words.size(); ++end) {
      for (uint32_t begin = 0; begin < end; ++begin) {
        const size_t span = span_index(begin, end);
        if (gold[span] != kNone || spans.probabilities.of_span[span] > kNegligibleSpan) kept.push_back({begin, end});
      }
    }
    Matrix hidden(spans.hidden.rows(), kept.size());
    Matrix by_labels(shape_.labels, kept.size());
    for (Index column = 0; column < hidden.cols(); ++column) {
      const size_t span = span_index(kept[column].begin, kept[column].end);
      hidden.col(column) = spans.hidden.col(span);
      by_labels.col(column) = spans.shares.col(span) * static_cast<float>(spans.probabilities.of_span[span]);
      if (gold[span] != kNone) by_labels(gold[span], column) -= 1;
    }
    Matrix by_hidden = layout_.labeller.go_back(weights_, hidden, by_labels, gradient.dense.data());
    for (Index at = 0; at < hidden.size(); ++at) by_hidden.data()[at] *= static_cast<float>(hidden.data()[at] > 0);
    for (Index column = 0; column < hidden.cols(); ++column) {
      layout_.posts.bias.in(gradient.dense.data()).col(0) += by_hidden.col(column);
      by_posts.col(starts_[sentence] + kept[column].end) += by_hidden.col(column);
      by_posts.col(starts_[sentence] + kept[column].begin) -= by_hidden.col(column);
    }
  }

  NetworkShape shape_;
  WeightLayout layout_;
  const float* weights_;
  std::span<const SentenceInput> sentences_;
  SideBySide side_by_side_;
  Index width_;
  /// By sentence, its first column; and then the number of columns.
  std::vector<Index> starts_{0};
  /// For the input of each layer, and for the output of the last.
  std::vector<Matrix> masks_;
  std::vector<Lstm> lstms_;
  Matrix encoded_;
  Matrix tag_shares_;
  Matrix post_inputs_;
  Matrix posts_;
};

}  // namespace

size_t NetworkShape::weight_count() const { return WeightLayout(*this).size; }

void Gradient::add_to(std::span<float> sums, size_t first) const {
  const auto add = [&](size_t offset, const float* values, size_t count) {
    const size_t begin = std::max(offset, first);
    const size_t end = std::min(offset + count, first + sums.size());
    if (begin < end) array_at(&sums[begin - first], end - begin) += array_at(values + (begin - offset), end - begin);
  };
  add(0, dense.data(), dense.size());
  const size_t width = embeddings.empty() ? 0 : embedding_values.size() / embeddings.size();
  for (size_t entry = 0; entry < embeddings.size(); ++entry)
    add(embeddings[entry], &embedding_values[entry * width], width);
}

std::vector<SentenceScores> Network::score(std::span<const SentenceInput> sentences) const {
  const NetworkPass pass(*this, sentences, {}, {});
  std::vector<SentenceScores> scores;
  for (size_t sentence = 0; sentence < sentences.size(); ++sentence) scores.push_back(pass.scores(sentence));
  return scores;
}

void Network::find_gradient(std::span<const SentenceInput> sentences, float dropout, std::mt19937_64& random,
                            const SideBySide& side_by_side, Gradient& gradient) const {
  NetworkPass(*this, sentences, {dropout, &random}, side_by_side).go_back(gradient);
}

std::vector<float> initial_weights(const NetworkShape& shape, std::mt19937_64& random) {
  constexpr float kEmbeddingDeviation = 0.1F;
  const WeightLayout layout(shape);
  std::vector<float> weights(layout.size);
  const auto scatter = [&](const WeightBlock& block, float deviation) {
    for (float& weight : std::span(weights).subspan(block.offset, block.rows * block.columns))
      weight = (2 * random_share(random) - 1) * std::numbers::sqrt3_v<float> * deviation;
  };
  const auto keep_scale = [&](const WeightBlock& block, float gain) {
    scatter(block, gain / std::sqrt(static_cast<float>(block.columns)));
  };
  for (const auto& layer : layout.encoder) {
    for (const LstmWeights& direction : layer) {
      keep_scale(direction.input.matrix, 1);
      keep_scale(direction.recurrent, 0.5F);
    }
  }
  for (const Affine& affine : {layout.tagger, layout.posts, layout.labeller}) keep_scale(affine.matrix, 1);
  scatter(layout.embeddings, kEmbeddingDeviation);
  // Few spans are phrases.
  layout.labeller.bias.in(weights.data()).setConstant(-1 - std::log(static_cast<float>(shape.labels)));
  return weights;
}

}  // namespace earley::inline treebank
