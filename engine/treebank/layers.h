// The network's layers, on Eigen. A matrix has a column for each word or span. `by_x` holds the derivatives of the loss
// by x, and `go_back` takes those by a layer's output, adds those by its weights to `gradient`, and returns those by
// its input. Eigen is slow to compile, so only network.cpp and adam.cpp include this.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <span>
#include <vector>

#include "engine/treebank/wide_product.h"

namespace earley::inline treebank {

using Eigen::Index;
using Matrix = Eigen::MatrixXf;

inline Eigen::Map<Eigen::ArrayXf> array_at(float* values, Index count) { return {values, count}; }
inline Eigen::Map<const Eigen::ArrayXf> array_at(const float* values, Index count) { return {values, count}; }

template <typename Left, typename Right>
void add_product(Eigen::Ref<Matrix> sum, const Left& left, const Right& right) {
  const auto strided = [](const auto& matrix) {
    return StridedMatrix{matrix.data(), matrix.rows(), matrix.cols(), matrix.rowStride(), matrix.colStride()};
  };
  if (!add_wide_product(sum.data(), sum.outerStride(), strided(left), strided(right))) sum.noalias() += left * right;
}

/// Turns each column into shares that sum to 1. Returns the logarithms of the sums that it divided by.
inline std::vector<double> softmax_columns(Matrix& values) {
  // Smaller numbers would soon be denormal, which is slow.
  constexpr float kLeastExponent = -40;
  std::vector<double> log_sums(values.cols());
  for (Index column = 0; column < values.cols(); ++column) {
    auto shares = array_at(values.col(column).data(), values.rows());
    const float largest = shares.maxCoeff();
    shares = (shares - largest).max(kLeastExponent).exp();
    const float sum = shares.sum();
    shares *= 1 / sum;
    log_sums[column] = largest + std::log(sum);
  }
  return log_sums;
}

/// A matrix among the weights, or its place in their gradient.
struct WeightBlock {
  size_t offset = 0;
  Index rows = 0;
  Index columns = 0;

  Eigen::Map<Matrix> in(float* weights) const { return {weights + offset, rows, columns}; }
  Eigen::Map<const Matrix> in(const float* weights) const { return {weights + offset, rows, columns}; }

  Matrix go_back(const float* weights, const Matrix& input, const Matrix& by_output, float* gradient) const {
    add_product(in(gradient), by_output, input.transpose());
    Matrix by_input = Matrix::Zero(columns, by_output.cols());
    add_product(by_input, in(weights).transpose(), by_output);
    return by_input;
  }
};

struct Affine {
  WeightBlock matrix;
  WeightBlock bias;

  Matrix apply(const float* weights, const Matrix& input) const {
    Matrix output(matrix.rows, input.cols());
    for (Index column = 0; column < input.cols(); ++column) output.col(column) = bias.in(weights).col(0);
    add_product(output, matrix.in(weights), input);
    return output;
  }

  Matrix go_back(const float* weights, const Matrix& input, const Matrix& by_output, float* gradient) const {
    for (Index column = 0; column < input.cols(); ++column) bias.in(gradient).col(0) += by_output.col(column);
    return matrix.go_back(weights, input, by_output, gradient);
  }
};

struct Dropout {
  float share = 0;
  std::mt19937_64* random = nullptr;

  /// Zeros at random, and elsewhere the factor that makes up for them.
  Matrix mask(Index rows, Index columns) const {
    Matrix factors = Matrix::Ones(rows, columns);
    // Each byte of a random number decides on one value.
    const auto threshold = static_cast<uint8_t>(share * 256);
    const std::array<float, 2> choices{0, 256 / static_cast<float>(256 - threshold)};
    uint64_t bytes = 0;
    for (Index at = 0; at < factors.size() && threshold > 0; ++at, bytes >>= 8) {
      if (at % 8 == 0) bytes = (*random)();
      factors.data()[at] = choices[static_cast<uint8_t>(bytes) >= threshold ? 1 : 0];
    }
    return factors;
  }
};

/// The rows are those of the input, forget and output gates, and then of the new content.
struct LstmWeights {
  Affine input;
  WeightBlock recurrent;
};

/// Reads several sentences at once, so that each step is one matrix product. Its own columns are in the order of the
/// steps, longest sentence first: going forward, `a b c` and `x y` are `a x | b y | c`.
class Lstm {
 public:
  enum class Way : uint8_t { Forward, Backward };

  /// `starts` has the first column of each sentence, and then the number of columns.
  Lstm(const LstmWeights& blocks, const float* weights, std::span<const Index> starts, Way way, const Dropout& dropout)
      : blocks_(blocks),
        weights_(weights),
        width_(blocks.recurrent.columns),
        memory_masks_(dropout.mask(width_, std::ssize(starts) - 1)) {
    const auto length_of = [&](size_t sentence) { return starts[sentence + 1] - starts[sentence]; };
    std::vector<size_t> sentences(starts.size() - 1);
    std::iota(sentences.begin(), sentences.end(), 0);
    std::ranges::stable_sort(sentences, std::greater(), length_of);
    for (Index step = 0; step < length_of(sentences.front()); ++step) {
      const Index first = std::ssize(outer_columns_);
      for (const size_t sentence : sentences) {
        if (step >= length_of(sentence)) break;
        outer_columns_.push_back(way == Way::Forward ? starts[sentence] + step : starts[sentence + 1] - 1 - step);
      }
      steps_.push_back({first, std::ssize(outer_columns_) - first});
    }
    steps_.push_back({std::ssize(outer_columns_), 0});
  }

  void run(const Matrix& input, Eigen::Ref<Matrix> output) {
    input_.resize(input.rows(), input.cols());
    for (Index column = 0; column < input.cols(); ++column) input_.col(column) = input.col(outer_columns_[column]);
    gates_ = blocks_.input.apply(weights_, input_);
    old_outputs_ = old_cells_ = squashed_cells_ = Matrix::Zero(width_, input.cols());
    Eigen::ArrayXf cell(width_);
    for (size_t step = 0; step + 1 < steps_.size(); ++step) {
      const auto [first, count] = steps_[step];
      add_product(gates_.middleCols(first, count), blocks_.recurrent.in(weights_),
                  old_outputs_.middleCols(first, count));
      for (Index sentence = 0; sentence < count; ++sentence) {
        const Index column = first + sentence;
        auto gates = array_at(gates_.col(column).data(), 3 * width_);
        gates = 0.5F * (0.5F * gates).tanh() + 0.5F;
        auto [admit, keep, show, content] = quarters(gates_, column);
        content = content.tanh();
        cell = keep * values(old_cells_, column) + admit * content;
        values(squashed_cells_, column) = cell.tanh();
        auto shown = array_at(output.col(outer_columns_[column]).data(), width_);
        shown = show * values(squashed_cells_, column);
        if (sentence >= steps_[step + 1].count) continue;
        values(old_cells_, column + count) = cell;
        values(old_outputs_, column + count) = shown * values(memory_masks_, sentence);
      }
    }
  }

  Matrix go_back(const Eigen::Ref<const Matrix>& by_output, float* gradient) {
    const Matrix recurrent_back = blocks_.recurrent.in(weights_).transpose();
    Matrix by_gates(gates_.rows(), gates_.cols());
    // By sentence: what the later steps pass back.
    Matrix by_cells = Matrix::Zero(width_, steps_.front().count);
    Matrix by_memories = by_cells;
    for (size_t step = steps_.size() - 1; step-- > 0;) {
      const auto [first, count] = steps_[step];
      for (Index sentence = 0; sentence < count; ++sentence) {
        const Index column = first + sentence;
        const auto [admit, keep, show, content] = quarters(gates_, column);
        auto [by_admit, by_keep, by_show, by_content] = quarters(by_gates, column);
        const auto squashed = values(squashed_cells_, column);
        auto by_shown = values(by_memories, sentence);
        auto by_cell = values(by_cells, sentence);
        by_shown =
            by_shown * values(memory_masks_, sentence) + array_at(by_output.col(outer_columns_[column]).data(), width_);
        by_cell += by_shown * show * (1 - squashed.square());
        by_admit = by_cell * content * admit * (1 - admit);
        by_keep = by_cell * values(old_cells_, column) * keep * (1 - keep);
        by_show = by_shown * squashed * show * (1 - show);
        by_content = by_cell * admit * (1 - content.square());
        by_cell *= keep;
      }
      by_memories.setZero();
      add_product(by_memories.middleCols(0, count), recurrent_back, by_gates.middleCols(first, count));
    }
    add_product(blocks_.recurrent.in(gradient), by_gates, old_outputs_.transpose());
    const Matrix by_own_input = blocks_.input.go_back(weights_, input_, by_gates, gradient);
    Matrix by_input(input_.rows(), input_.cols());
    for (Index column = 0; column < input_.cols(); ++column)
      by_input.col(outer_columns_[column]) = by_own_input.col(column);
    return by_input;
  }

 private:
  using Values = Eigen::Map<Eigen::ArrayXf>;

  struct Step {
    Index first = 0;
    Index count = 0;
  };

  Values values(Matrix& matrix, Index column, Index quarter = 0) const {
    return {matrix.col(column).data() + quarter * width_, width_};
  }
  std::array<Values, 4> quarters(Matrix& matrix, Index column) const {
    return {values(matrix, column, 0), values(matrix, column, 1), values(matrix, column, 2), values(matrix, column, 3)};
  }

  LstmWeights blocks_;
  const float* weights_;
  Index width_;
  /// By sentence: the dropout of what each step gets from the one before.
  Matrix memory_masks_;
  /// With an empty one at the end.
  std::vector<Step> steps_;
  /// By own column: the column of the input and the output.
  std::vector<Index> outer_columns_;
  Matrix input_;
  Matrix gates_;
  Matrix old_outputs_;
  Matrix old_cells_;
  Matrix squashed_cells_;
};

}  // namespace earley::inline treebank
