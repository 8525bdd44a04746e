#pragma once

#include <algorithm>

#include "engine/earley/parser.h"

namespace earley {

/// Counts a parse's work, and says when to give up. The stop token is only read now and then.
class StepMeter {
 public:
  StepMeter() = default;
  explicit StepMeter(const ParseOptions& options) : limit_(options.step_limit), stop_(options.stop) {}

  void spend(uint64_t steps) { steps_ += steps; }
  bool exhausted() { return steps_ >= next_check_ && check(); }
  bool cancelled() const { return stop_.stop_requested(); }
  uint64_t steps() const { return steps_; }

 private:
  static constexpr uint64_t kStepsBetweenChecks = 1 << 14;

  bool check() {
    if (steps_ > limit_ || cancelled()) return true;
    next_check_ = steps_ + std::min(kStepsBetweenChecks, limit_ - steps_) + 1;
    return false;
  }

  uint64_t steps_ = 0;
  uint64_t next_check_ = 0;
  uint64_t limit_ = 0;
  std::stop_token stop_;
};

}  // namespace earley
