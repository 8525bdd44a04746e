#pragma once

#include "engine/earley/forest.h"

namespace earley {

/// An exact number of trees.
struct Count {
  /// Decimal digits, or "infinite".
  std::string text = "0";
  /// The number, or UINT64_MAX for any from there up.
  uint64_t clamped = 0;

  bool is_infinite() const { return text == "infinite"; }
};

Count count_trees(const Forest& forest);

}  // namespace earley
