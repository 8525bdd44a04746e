#pragma once

#include <cstdint>
#include <vector>

#include "engine/base/step_budget.h"
#include "engine/earley/parser.h"

namespace earley::inline parsing {

/// Watches one pass over an input: it tells the caller how far that is, and ends a pass that is not worth finishing.
class Pace {
 public:
  /// What a pass may have spent after some tokens, if its time is to stay linear.
  struct Allowance {
    uint64_t at_first = UINT64_MAX;
    uint64_t per_token = 0;
  };

  /// `length` is in tokens, or kNone for a scanner, whose pass only ends at its limit.
  Pace(const ParseOptions& options, uint32_t length, Allowance allowance, bool looks_ahead)
      : options_(&options), length_(length), allowance_(allowance), looks_ahead_(looks_ahead) {}

  /// For a pass that goes on to its limit.
  Pace(const ParseOptions& options, uint32_t length) : Pace(options, length, {UINT64_MAX, 0}, false) {}

  void watch(StepBudget& budget, uint32_t position) {
    if (budget.spent() >= next_look_) [[unlikely]] {
      look(budget, position);
    }
  }

  /// Whether it ended the pass for going over the allowance.
  bool fell_behind() const { return fell_behind_; }

 private:
  static constexpr uint64_t kStepsBetweenLooks = 1 << 14;

  struct Mark {
    double share;
    double spent;
  };

  void look(StepBudget& budget, uint32_t position);
  bool is_hopeless(double spent, double share, double limit);

  const ParseOptions* options_;
  uint32_t length_;
  Allowance allowance_;
  /// Whether to end a pass that is far on its way to the limit.
  bool looks_ahead_;
  bool fell_behind_ = false;
  uint64_t next_look_ = kStepsBetweenLooks;
  std::vector<Mark> marks_;
};

}  // namespace earley::inline parsing
