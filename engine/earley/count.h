#pragma once

#include <span>
#include <stop_token>

#include "engine/earley/forest.h"

namespace earley::inline parsing {

/// The size of a count, and the 64-bit multiplications and additions spent on it.
inline constexpr uint64_t kMaxCountBits = uint64_t{1} << 21;
inline constexpr uint64_t kMaxCountWork = 3'000'000'000;

/// An exact number of trees.
struct Count {
  /// Decimal digits, or "infinite". Past a limit, or when stopped, "unknown": the count is then at least 2.
  std::string text = "0";
  /// The number, or UINT64_MAX for any from there up. Of a forest that has some of the trees: how many it has.
  uint64_t clamped = 0;

  bool is_infinite() const { return text == "infinite"; }
  bool is_unknown() const { return text == "unknown"; }
};

/// `limit_factor` multiplies the limits above.
Count count_trees(const Forest& forest, const std::stop_token& stop = {}, uint64_t limit_factor = 1);

/// As Count::text.
std::string product_of(std::span<const uint64_t> factors, uint64_t limit_factor);

/// Count::clamped for each node that the root reaches, indexed by NodeId.
class ClampedCounts {
 public:
  ClampedCounts(const Forest& forest, const ForestOrder& order);

  uint64_t of(Child child) const { return child.is_node() ? counts_[child.node()] : 1; }
  uint64_t of(const Packing& packing) const;

 private:
  std::vector<uint64_t> counts_;
};

}  // namespace earley::inline parsing
