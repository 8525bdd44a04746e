#pragma once

#include <bit>
#include <cassert>
#include <cstdint>
#include <span>
#include <vector>

namespace earley::inline base {

using Bits = std::span<uint64_t>;
using ConstBits = std::span<const uint64_t>;

inline size_t words_for(size_t bit_count) { return (bit_count + 63) / 64; }
inline bool has_bit(ConstBits bits, uint32_t index) { return ((bits[index / 64] >> (index % 64)) & 1) != 0; }
inline void set_bit(Bits bits, uint32_t index) { bits[index / 64] |= uint64_t{1} << (index % 64); }
inline void clear_bit(Bits bits, uint32_t index) { bits[index / 64] &= ~(uint64_t{1} << (index % 64)); }

/// Returns whether `target` grew.
inline bool unite(Bits target, ConstBits source) {
  assert(source.size() >= target.size());
  uint64_t added = 0;
  for (size_t word = 0; word < target.size(); ++word) {
    added |= source[word] & ~target[word];
    target[word] |= source[word];
  }
  return added != 0;
}

inline bool intersects(ConstBits one, ConstBits other) {
  for (size_t word = 0; word < one.size(); ++word) {
    if ((one[word] & other[word]) != 0) return true;
  }
  return false;
}

template <typename Visit>
void for_each_bit(ConstBits bits, Visit&& visit) {
  for (size_t word = 0; word < bits.size(); ++word) {
    for (uint64_t rest = bits[word]; rest != 0; rest &= rest - 1) {
      visit(static_cast<uint32_t>(word * 64 + std::countr_zero(rest)));
    }
  }
}

/// Sets of one size in one allocation.
class BitMatrix {
 public:
  BitMatrix() = default;
  BitMatrix(size_t rows, size_t columns) : words_(words_for(columns)), rows_(rows), bits_(rows * words_) {}

  size_t rows() const { return rows_; }
  size_t words() const { return words_; }
  Bits operator[](size_t row) { return {bits_.data() + row * words_, words_}; }
  ConstBits operator[](size_t row) const { return {bits_.data() + row * words_, words_}; }

  bool operator==(const BitMatrix&) const = default;
  /// Invalidates the rows handed out so far.
  uint32_t add_row() {
    bits_.resize(bits_.size() + words_);
    return static_cast<uint32_t>(rows_++);
  }

 private:
  size_t words_ = 0;
  size_t rows_ = 0;
  std::vector<uint64_t> bits_;
};

}  // namespace earley::inline base
