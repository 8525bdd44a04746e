#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/earley/empty_forest.h"
#include "engine/earley/memo.h"
#include "engine/earley/recognizer/weights.h"

namespace earley::inline parsing {

using StackSet = Id<struct StackSetNumber>;

/// A set of stacks, with the number of trees of each multiplied by `weight`.
struct Weighted {
  StackSet set = 0;
  uint64_t weight = 1;
};

/// Sets of stacks of items, as tries that share their parts. Equal sets have equal numbers. A stack has a number of
/// trees, which is the product of the weights on its path. A set's own weights have no common factor.
class StackSets {
 public:
  /// The stacks that have `item` on top.
  struct Top {
    ItemId item;
    StackSet below;
    uint64_t weight;

    bool operator==(const Top&) const = default;
  };

  static constexpr StackSet kNoStack = 0;
  /// What is below the start item.
  static constexpr StackSet kBottom = 1;

  StackSets(Weights& weights, StepBudget& budget);

  uint32_t size() const { return sets_.size(); }
  /// For `top`, in the order of the items. Indices stay valid while sets are added.
  IdRange<> tops_of(StackSet set) const { return sets_[set].tops; }
  Top top(uint32_t index) const { return tops_[index]; }
  /// What can be empty where the set waits. Sets that differ in that are never united.
  EmptyForest::Context context_of(StackSet set) const { return sets_[set].context; }

  /// Appends the tops of `stacks`, with its weight.
  void spread(Weighted stacks, std::vector<Top>& tops);
  /// The set of `tops`, which may have an item several times. It uses them up.
  Weighted gather(std::vector<Top>& tops, EmptyForest::Context context);
  /// The same for tops that are part of one set, in its order.
  Weighted number(std::span<Top> tops, EmptyForest::Context context);

 private:
  struct Set {
    IdRange<> tops;
    EmptyForest::Context context;
  };

  /// Two sets to unite, the lower first, whose weights have no common factor.
  struct Pair {
    Weighted one;
    Weighted other;

    Memo<3, Weighted>::Key key() const { return {word_of(one.set, other.set), one.weight, other.weight}; }
  };

  template <typename Unite>
  void merge_equal_items(std::vector<Top>& tops, Unite&& unite);
  std::optional<Weighted> known_union(Weighted one, Weighted other);
  void work_out_unions();

  Weights* weights_;
  StepBudget* budget_;
  Arena<Set> sets_;
  Arena<Top> tops_;
  HashIndex index_;
  Memo<3, Weighted> unions_;
  std::vector<Pair> pending_;
  std::vector<Top> both_;
};

}  // namespace earley::inline parsing
