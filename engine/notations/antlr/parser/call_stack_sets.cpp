#include "engine/notations/antlr/parser/call_stack_sets.h"

#include <algorithm>

namespace earley::antlr {

uint32_t CallStackSets::unite(uint32_t one, uint32_t other, bool empty_is_any, size_t depth) {
  constexpr size_t kMaxDepth = 2000;
  constexpr uint64_t kStepsPerBranch = 3;
  if (one == other) return one;
  if (empty_is_any && (one == kEmpty || other == kEmpty)) return kEmpty;
  return unions_.get({word_of(std::min(one, other), std::max(one, other)), empty_is_any ? 1U : 0U}, [&] {
    const uint32_t of_one = branch_count(one);
    const uint32_t of_other = branch_count(other);
    if (!budget_->afford(depth > kMaxDepth ? UINT64_MAX : kStepsPerBranch * (of_one + of_other))) return one;
    const size_t first = united_.size();
    for (uint32_t in_one = 0, in_other = 0; in_one < of_one || in_other < of_other;) {
      const bool takes_one =
          in_other == of_other || (in_one < of_one && branch(one, in_one).call <= branch(other, in_other).call);
      Branch next = takes_one ? branch(one, in_one++) : branch(other, in_other++);
      if (takes_one && in_other < of_other && branch(other, in_other).call == next.call) {
        next.below = unite(next.below, branch(other, in_other++).below, empty_is_any, depth + 1);
      }
      united_.insert(united_.end(), {next.call, next.below});
    }
    const uint32_t set = sets_.add(std::span<const uint32_t>(united_).subspan(first)).id;
    united_.resize(first);
    return set;
  });
}

}  // namespace earley::antlr
