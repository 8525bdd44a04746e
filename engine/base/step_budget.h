#pragma once

#include <cstdint>
#include <stop_token>

namespace earley::inline base {

/// Bounds work by counting it, so that a result does not depend on the machine. A step is worth about 10 ns, and keeps
/// at most one forest node.
class StepBudget {
 public:
  explicit StepBudget(uint64_t limit, std::stop_token stop = {}) : limit_(limit), stop_(std::move(stop)) {}

  /// For a hot loop, which asks `exhausted` less often.
  void charge(uint64_t steps) { spent_ += steps; }
  /// Returns whether the work may go on.
  bool spend(uint64_t steps) {
    charge(steps);
    return !exhausted();
  }
  /// For work that is yet to begin. If the steps are not there, it spends nothing and ends the budget.
  bool afford(uint64_t steps) {
    if (steps >= left()) limit_ = spent_;
    return !exhausted() && spend(steps);
  }
  bool exhausted() const { return spent_ >= limit_ || stop_.stop_requested(); }
  uint64_t spent() const { return spent_; }
  uint64_t left() const { return spent_ < limit_ ? limit_ - spent_ : 0; }
  const std::stop_token& stop() const { return stop_; }

  /// Runs `work` with a budget of at most `steps`, and spends what it spent.
  template <typename Work>
  void lend(uint64_t steps, Work&& work) {
    StepBudget share(steps < left() ? steps : left(), stop_);
    work(share);
    spent_ += share.spent_;
  }

 private:
  uint64_t limit_;
  uint64_t spent_ = 0;
  std::stop_token stop_;
};

}  // namespace earley::inline base
