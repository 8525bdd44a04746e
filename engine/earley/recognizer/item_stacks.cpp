#include "engine/earley/recognizer/item_stacks.h"

#include <algorithm>
#include <array>

namespace earley::inline parsing {

namespace {

constexpr uint32_t kNoSets = 0;
constexpr uint64_t kStepsPerStack = 5;
constexpr uint64_t kStepsPerDescent = 2;

}  // namespace

ItemStacks::ItemStacks(Recognizer& recognizer, ImpliedItems implied_items, StepBudget& budget)
    : recognizer_(&recognizer), implied_items_(implied_items), budget_(&budget) {
  stacks_.add({kNone, kEmpty, 0, kNone, kEmpty});
  lists_.add({});
}

uint32_t ItemStacks::block_of(Block block) {
  return block_numbers_.get({word_of(block.upper, block.lower)}, [&] { return blocks_.add(block); });
}

ItemStack ItemStacks::push(ItemStack below, ItemId item) {
  return stack_numbers_.get({word_of(below, item)}, [&] {
    budget_->charge(kStepsPerStack);
    Stack stack{item, below, depth(below) + 1, block_of({item, kNone}), below};
    for (uint32_t size = 1; (stack.depth & size) == 0; size *= 2) {
      stack.block = block_of({stack.block, stacks_[stack.under_block].block});
      stack.under_block = stacks_[stack.under_block].under_block;
    }
    return ItemStack(stacks_.add(stack));
  });
}

bool ItemStacks::is_in(ItemStack stack, StackSet set) {
  uint32_t sets = lists_.add(std::array<uint32_t, 1>{set}).id;
  for (; stack != kEmpty && sets != kNoSets; stack = stacks_[stack].under_block) {
    budget_->charge(1);
    sets = under_block(sets, stacks_[stack].block);
  }
  return sets != kNoSets && lists_[sets].front() == StackSets::kBottom;
}

/// It recurses once for each bit of a depth.
uint32_t ItemStacks::under_block(uint32_t sets, uint32_t block) {
  if (sets == kNoSets) return sets;
  return descents_.get({word_of(sets, block)}, [&] {
    budget_->charge(kStepsPerDescent);
    const Block halves = blocks_[block];
    return halves.lower == kNone ? under_item(sets, halves.upper)
                                 : under_block(under_block(sets, halves.upper), halves.lower);
  });
}

uint32_t ItemStacks::under_item(uint32_t sets, ItemId item) {
  const StackSets& all = recognizer_->sets();
  const bool may_be_skipped = implied_items_ == ImpliedItems::Included && recognizer_->tables().items[item].dot > 0 &&
                              !recognizer_->is_listed(item);
  found_.clear();
  for (const StackSet set : lists_[sets]) {
    budget_->charge(1 + all.tops_of(set).size() / 8);
    for (const uint32_t index : all.tops_of(set)) {
      if (all.top(index).item == item) found_.push_back(all.top(index).below);
    }
    if (may_be_skipped && recognizer_->empties().before_dot(item, all.context_of(set)) != 0) found_.push_back(set);
  }
  std::ranges::sort(found_);
  found_.erase(std::unique(found_.begin(), found_.end()), found_.end());
  return lists_.add(found_).id;
}

}  // namespace earley::inline parsing
