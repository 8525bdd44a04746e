#pragma once

#include <vector>

#include "engine/earley/chart.h"
#include "engine/earley/recognizer/recognition.h"

namespace earley::inline parsing {

/// A few ways through an accepted text.
struct Trace {
  /// Sorted. With only these items, the chart builds the trees of those ways in linear time.
  std::vector<Chart::Kept> kept;
  /// The tokens that they read, with those for the end of the text. Sorted, and empty for a stream.
  std::vector<uint32_t> tokens;
  /// Whether there is more than one way. If not, those trees are all that there are.
  bool branches = false;
};

/// One way, and others that differ from it at the first few places where they can.
Trace trace_back(Recognition& recognition, StepBudget& budget);

}  // namespace earley::inline parsing
