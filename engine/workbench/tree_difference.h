#pragma once

#include <array>

#include "engine/workbench/difference.h"

namespace earley::inline workbench {

/// Of one sentence's forests under two grammars. The result has an outcome and readings, and no witness. Past a few
/// trees, it compares their number, the tools' choices, and the groups that any of them has.
Difference compare_trees(const std::array<const Language*, 2>& languages, const std::array<const Forest*, 2>& forests,
                         StepBudget& budget);

}  // namespace earley::inline workbench
