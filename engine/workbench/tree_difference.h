#pragma once

#include <array>

#include "engine/workbench/compare.h"

namespace earley::inline workbench {

struct TreeDifference {
  /// TreesDiffer, LabelsDiffer or NoDifferenceFound.
  Comparison::Outcome outcome = Comparison::Outcome::NoDifferenceFound;
  std::array<Comparison::Readings, 2> readings;
};

/// Of one sentence's forests under two grammars, given as written. Past a few trees, only their number is compared.
TreeDifference compare_trees(const std::array<const Grammar*, 2>& grammars, const std::array<const Forest*, 2>& forests,
                             StepBudget& budget);

}  // namespace earley::inline workbench
