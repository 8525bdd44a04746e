#include "engine/treebank/wide_product.h"

#include <algorithm>
#include <array>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace earley::inline treebank {

#ifdef __x86_64__

namespace {

// The sum is made in tiles that fill twelve of the sixteen registers.
constexpr ptrdiff_t kLanes = 8;
constexpr ptrdiff_t kTileVectors = 3;
constexpr ptrdiff_t kTileRows = kTileVectors * kLanes;
constexpr ptrdiff_t kTileColumns = 4;
/// So many columns of a tile's rows stay in the first cache.
constexpr ptrdiff_t kPanelDepth = 256;

/// Copies at most kTileRows rows, column after column, with zeros for the rows that are missing.
[[gnu::target("avx2,fma")]] void pack_panel(const StridedMatrix& part, float* panel) {
  for (ptrdiff_t column = 0; column < part.columns; ++column, panel += kTileRows) {
    const float* const from = part.data + column * part.column_step;
    if (part.rows == kTileRows && part.row_step == 1) {
#pragma GCC unroll 3
      for (ptrdiff_t row = 0; row < kTileRows; row += kLanes) _mm256_store_ps(panel + row, _mm256_loadu_ps(from + row));
    } else {
      for (ptrdiff_t row = 0; row < part.rows; ++row) panel[row] = from[row * part.row_step];
      std::fill(panel + part.rows, panel + kTileRows, 0.0F);
    }
  }
}

/// `right` has at most kTileColumns columns. Where it has fewer, the last is worked out again and dropped.
[[gnu::target("avx2,fma")]] void add_tile(float* sum, ptrdiff_t sum_step, ptrdiff_t rows, const float* panel,
                                          const StridedMatrix& right) {
  __m256 tile[kTileColumns][kTileVectors];
  const float* factors[kTileColumns];
#pragma GCC unroll 4
  for (ptrdiff_t column = 0; column < kTileColumns; ++column) {
    factors[column] = right.data + std::min(column, right.columns - 1) * right.column_step;
    tile[column][0] = tile[column][1] = tile[column][2] = _mm256_setzero_ps();
  }
  for (ptrdiff_t depth = 0; depth < right.rows; ++depth, panel += kTileRows) {
#pragma GCC unroll 4
    for (ptrdiff_t column = 0; column < kTileColumns; ++column) {
      const __m256 factor = _mm256_set1_ps(factors[column][depth * right.row_step]);
#pragma GCC unroll 3
      for (ptrdiff_t part = 0; part < kTileVectors; ++part)
        tile[column][part] = _mm256_fmadd_ps(_mm256_load_ps(panel + part * kLanes), factor, tile[column][part]);
    }
  }
  alignas(kLanes * sizeof(float)) float products[kTileColumns][kTileRows];
#pragma GCC unroll 4
  for (ptrdiff_t column = 0; column < kTileColumns; ++column) {
#pragma GCC unroll 3
    for (ptrdiff_t part = 0; part < kTileVectors; ++part)
      _mm256_store_ps(products[column] + part * kLanes, tile[column][part]);
  }
  for (ptrdiff_t column = 0; column < right.columns; ++column) {
    float* const to = sum + column * sum_step;
    ptrdiff_t row = 0;
    for (; row + kLanes <= rows; row += kLanes)
      _mm256_storeu_ps(to + row, _mm256_loadu_ps(to + row) + _mm256_load_ps(products[column] + row));
    for (; row < rows; ++row) to[row] += products[column][row];
  }
}

StridedMatrix part_of(const StridedMatrix& whole, ptrdiff_t row, ptrdiff_t column, ptrdiff_t most_rows,
                      ptrdiff_t most_columns) {
  return {whole.data + row * whole.row_step + column * whole.column_step, std::min(most_rows, whole.rows - row),
          std::min(most_columns, whole.columns - column), whole.row_step, whole.column_step};
}

}  // namespace

bool add_wide_product(float* sum, ptrdiff_t sum_step, const StridedMatrix& left, const StridedMatrix& right) {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return false;
  alignas(kLanes * sizeof(float)) std::array<float, kTileRows * kPanelDepth> panel;
  for (ptrdiff_t depth = 0; depth < left.columns; depth += kPanelDepth) {
    for (ptrdiff_t row = 0; row < left.rows; row += kTileRows) {
      const StridedMatrix rows = part_of(left, row, depth, kTileRows, kPanelDepth);
      pack_panel(rows, panel.data());
      for (ptrdiff_t column = 0; column < right.columns; column += kTileColumns) {
        add_tile(sum + column * sum_step + row, sum_step, rows.rows, panel.data(),
                 part_of(right, depth, column, kPanelDepth, kTileColumns));
      }
    }
  }
  return true;
}

#else

bool add_wide_product(float*, ptrdiff_t, const StridedMatrix&, const StridedMatrix&) { return false; }

#endif

}  // namespace earley::inline treebank
