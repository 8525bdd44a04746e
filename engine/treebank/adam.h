#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/treebank/network.h"

namespace earley::inline treebank {

/// Kingma and Ba's optimiser, with Loshchilov and Hutter's weight decay.
class Adam {
 public:
  explicit Adam(size_t weight_count) : means_(weight_count), squares_(weight_count) {}

  /// One step against the sum of the gradients.
  void step(std::span<float> weights, std::span<const Gradient> gradients, float rate, const SideBySide& side_by_side);

 private:
  size_t steps_ = 0;
  std::vector<float> means_;
  std::vector<float> squares_;
};

}  // namespace earley::inline treebank
