#pragma once

#include "engine/base/step_budget.h"

namespace earley::inline parsing {

enum class Counting : uint8_t { Off, On };

/// Arithmetic on numbers of trees. A number that 64 bits do not hold ends the budget. Without counting, all are 1.
class Weights {
 public:
  Weights(Counting counting, StepBudget& budget) : counts_(counting == Counting::On), budget_(&budget) {}

  bool counts() const { return counts_; }
  /// Whether it has ended the budget.
  bool has_overflowed() const { return has_overflowed_; }

  uint64_t sum(uint64_t one, uint64_t other) {
    uint64_t result = 0;
    return !counts_ || __builtin_add_overflow(one, other, &result) ? too_many() : result;
  }

  uint64_t product(uint64_t one, uint64_t other) {
    uint64_t result = 0;
    return __builtin_mul_overflow(one, other, &result) ? too_many() : result;
  }

  uint64_t too_many() {
    if (counts_) has_overflowed_ = !budget_->afford(UINT64_MAX);
    return 1;
  }

 private:
  bool counts_;
  bool has_overflowed_ = false;
  StepBudget* budget_;
};

}  // namespace earley::inline parsing
