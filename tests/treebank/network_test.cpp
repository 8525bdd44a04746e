#include "engine/treebank/network.h"

#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <random>
#include <vector>

#include "engine/treebank/wide_product.h"

using namespace earley;

TEST_CASE("the gradient is the slope of the loss, for each weight") {
  const NetworkShape shape{.width = 2, .features = 5, .vector_width = 1, .tags = 3, .labels = 3};
  std::mt19937_64 random(3);
  std::vector<float> weights = initial_weights(shape, random);
  for (float& weight : weights) weight += 2 * random_share(random) - 1;
  const std::array<float, 1> vector{0.7F};
  const std::vector<SentenceInput> sentences{
      {.words = {{{0, 1}}, {{2}, vector}}, .tags = {0, 1}, .phrases = {{{0, 2}, 1}}},
      {.words = {{{3, 1}}, {{2}}, {{4}, vector}},
       .tags = {2, 1, 2},
       .phrases = {{{0, 3}, 1}, {{1, 3}, 2}, {{2, 3}, 0}}}};
  const auto gradient_here = [&] {
    std::mt19937_64 dropout(5);
    Gradient gradient;
    Network{shape, weights}.find_gradient(sentences, 0.15F, dropout, {}, gradient);
    return gradient;
  };
  std::vector<float> derivatives(weights.size());
  gradient_here().add_to(derivatives, 0);

  constexpr float kStep = 0.004F;
  size_t steep = 0;
  for (size_t index = 0; index < weights.size(); ++index) {
    const float weight = weights[index];
    weights[index] = weight + kStep;
    const double above = gradient_here().loss;
    weights[index] = weight - kStep;
    const double below = gradient_here().loss;
    weights[index] = weight;
    CAPTURE(index);
    CHECK(std::abs((above - below) / (2 * kStep) - derivatives[index]) < 0.001);
    steep += std::abs(derivatives[index]) > 0.004 ? 1 : 0;
  }
  CHECK(steep > weights.size() / 2);
}

TEST_CASE("the wide product is the product, at any size and with either side transposed") {
  std::mt19937_64 random(1);
  for (const auto& [rows, depth, columns] : {std::array<ptrdiff_t, 3>{1, 1, 1}, {24, 7, 4}, {57, 260, 7}, {8, 3, 9}}) {
    std::vector<float> numbers(depth * (rows + columns));
    for (float& number : numbers) number = static_cast<float>(random() % 9) - 4;
    for (const bool is_transposed : {false, true}) {
      const auto matrix = [&](ptrdiff_t offset, ptrdiff_t height, ptrdiff_t width) {
        return StridedMatrix{&numbers[offset], height, width, is_transposed ? width : 1, is_transposed ? 1 : height};
      };
      const StridedMatrix left = matrix(0, rows, depth);
      const StridedMatrix right = matrix(rows * depth, depth, columns);
      std::vector<float> sum((rows + 1) * columns, 1);
      std::vector<float> expected = sum;
      const bool is_done = add_wide_product(sum.data(), rows + 1, left, right);
      for (ptrdiff_t at = 0; at < rows * columns * depth && is_done; ++at) {
        const ptrdiff_t row = at % rows;
        const ptrdiff_t column = at / rows % columns;
        const ptrdiff_t step = at / rows / columns;
        expected[row + column * (rows + 1)] += left.data[row * left.row_step + step * left.column_step] *
                                               right.data[step * right.row_step + column * right.column_step];
      }
      CHECK(sum == expected);
    }
  }
}
