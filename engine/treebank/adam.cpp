#include "engine/treebank/adam.h"

#include <algorithm>
#include <cmath>

#include "engine/treebank/layers.h"

namespace earley::inline treebank {

namespace {

constexpr float kMeanMemory = 0.9F;
constexpr float kSquareMemory = 0.98F;
constexpr float kLeastDeviation = 1e-6F;
constexpr float kWeightDecay = 0.1F;
/// In place of 0, so that the averages of a weight that is not used never become denormal, which is slow.
constexpr float kLeastDerivative = 1e-15F;
/// So many weights, and all that is kept about them, fit in the cache.
constexpr size_t kWeightsAtOnce = size_t{1} << 15;

}  // namespace

void Adam::step(std::span<float> weights, std::span<const Gradient> gradients, float rate,
                const SideBySide& side_by_side) {
  const auto steps = static_cast<float>(++steps_);
  const float unbiased_rate = rate * std::sqrt(1 - std::pow(kSquareMemory, steps)) / (1 - std::pow(kMeanMemory, steps));
  for_each_side_by_side(side_by_side, 0, (weights.size() + kWeightsAtOnce - 1) / kWeightsAtOnce, [&](size_t part) {
    const size_t first = part * kWeightsAtOnce;
    std::vector<float> sums(std::min(kWeightsAtOnce, weights.size() - first), kLeastDerivative);
    for (const Gradient& gradient : gradients) gradient.add_to(sums, first);
    const auto derivatives = array_at(sums.data(), std::ssize(sums));
    auto means = array_at(&means_[first], derivatives.size());
    auto squares = array_at(&squares_[first], derivatives.size());
    auto changed = array_at(&weights[first], derivatives.size());
    means = kMeanMemory * means + (1 - kMeanMemory) * derivatives;
    squares = kSquareMemory * squares + (1 - kSquareMemory) * derivatives.square();
    changed = (1 - rate * kWeightDecay) * changed - unbiased_rate * means / (squares.sqrt() + kLeastDeviation);
  });
}

}  // namespace earley::inline treebank
