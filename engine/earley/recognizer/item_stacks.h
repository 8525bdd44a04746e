#pragma once

#include <vector>

#include "engine/base/sequence_set.h"
#include "engine/earley/recognizer/recognizer.h"

namespace earley::inline parsing {

using ItemStack = Id<struct ItemStackNumber>;

/// Single stacks of items, to ask whether a recognizer's sets hold them. Equal stacks have equal numbers.
///
/// A stack is cut into blocks of 1, 2, 4… items by the bits of its depth, and where a block leads from a set is kept.
/// So a stack that is deep because something nests again and again costs the logarithm of its depth.
class ItemStacks {
 public:
  /// Whether the stacks have the items that sets only imply. See EmptyStarts.
  enum class ImpliedItems : uint8_t { LeftOut, Included };

  static constexpr ItemStack kEmpty = 0;

  ItemStacks(Recognizer& recognizer, ImpliedItems implied_items, StepBudget& budget);

  ItemStack push(ItemStack below, ItemId item);
  ItemId top(ItemStack stack) const { return stacks_[stack].item; }
  ItemStack pop(ItemStack stack) const { return stacks_[stack].below; }
  uint32_t depth(ItemStack stack) const { return stacks_[stack].depth; }

  bool is_in(ItemStack stack, StackSet set);

 private:
  struct Stack {
    ItemId item;
    ItemStack below;
    uint32_t depth;
    /// Its topmost block, and what is under that.
    uint32_t block;
    ItemStack under_block;
  };

  /// Two halves. A single item is in `upper`, with kNone for `lower`.
  struct Block {
    uint32_t upper;
    uint32_t lower;
  };

  uint32_t block_of(Block block);
  uint32_t under_block(uint32_t sets, uint32_t block);
  uint32_t under_item(uint32_t sets, ItemId item);

  Recognizer* recognizer_;
  ImpliedItems implied_items_;
  StepBudget* budget_;
  Arena<Stack> stacks_;
  Memo<1, ItemStack> stack_numbers_;
  Arena<Block> blocks_;
  Memo<1, uint32_t> block_numbers_;
  /// Sorted lists of sets. The first is empty.
  SequenceSet lists_;
  Memo<1, uint32_t> descents_;
  std::vector<uint32_t> found_;
};

}  // namespace earley::inline parsing
