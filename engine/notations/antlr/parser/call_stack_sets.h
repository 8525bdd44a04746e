#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/base/sequence_set.h"
#include "engine/base/step_budget.h"
#include "engine/earley/memo.h"

namespace earley::antlr {

/// Sets of call stacks, as trees that share their parts. Equal sets have equal numbers.
class CallStackSets {
 public:
  struct Branch {
    /// The Call place on top, or kNone for the empty stack, which comes last.
    uint32_t call;
    uint32_t below;
  };

  /// Only the empty stack.
  static constexpr uint32_t kEmpty = 0;

  explicit CallStackSets(StepBudget& budget) : budget_(&budget) { sets_.add(std::array<uint32_t, 2>{kNone, kEmpty}); }

  uint32_t branch_count(uint32_t set) const { return static_cast<uint32_t>(sets_[set].size() / 2); }
  Branch branch(uint32_t set, size_t index) const { return {sets_[set][2 * index], sets_[set][2 * index + 1]}; }
  size_t size() const { return sets_.size(); }

  uint32_t push(uint32_t below, uint32_t call) { return sets_.add(std::array{call, below}).id; }
  /// With `empty_is_any`, the empty stack stands for all stacks.
  uint32_t unite(uint32_t one, uint32_t other, bool empty_is_any, size_t depth = 0);

 private:
  StepBudget* budget_;
  /// Two words for each branch.
  SequenceSet sets_;
  Memo<2, uint32_t> unions_;
  /// The branches of the unions that are under way, the innermost last.
  std::vector<uint32_t> united_;
};

}  // namespace earley::antlr
