#pragma once

#include "engine/base/graph.h"
#include "engine/base/step_budget.h"

namespace earley::inline grammar {

/// Splits classes of nodes until the members of each have, edge by edge, successors of the same classes.
/// `classes` are numbered from 0 with no gaps. Returns whether that fitted in the budget.
bool refine_partition(const Graph& successors, std::vector<uint32_t>& classes, StepBudget& budget);

}  // namespace earley::inline grammar
