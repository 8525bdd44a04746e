// Eigen chooses its vector instructions when it is compiled, and a program for every x86-64 machine may assume only
// SSE2. Matrix products take most of a training's time, so they alone use AVX2 where the processor has it.
#pragma once

#include <cstddef>

namespace earley::inline treebank {

/// A matrix in someone else's memory.
struct StridedMatrix {
  const float* data = nullptr;
  ptrdiff_t rows = 0;
  ptrdiff_t columns = 0;
  /// From a number to the one below it, and to the one on its right.
  ptrdiff_t row_step = 1;
  ptrdiff_t column_step = 0;
};

/// Adds left × right to `sum`, whose columns are `sum_step` apart. Returns false, and does nothing, on a processor
/// without AVX2.
bool add_wide_product(float* sum, ptrdiff_t sum_step, const StridedMatrix& left, const StridedMatrix& right);

}  // namespace earley::inline treebank
