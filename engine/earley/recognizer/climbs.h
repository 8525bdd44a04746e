#pragma once

#include <span>
#include <vector>

#include "engine/base/sequence_set.h"
#include "engine/earley/memo.h"
#include "engine/earley/predictions.h"
#include "engine/earley/recognizer/empty_starts.h"
#include "engine/earley/recognizer/empty_trees.h"

namespace earley::inline parsing {

/// What happens among the items that a set predicts when a symbol arrives. With E → E + T | T and T → n, an `n` before
/// `+` finishes T and E, and leaves E → E • + T waiting. That depends only on the rules that the set waits for, so it
/// is worked out once for all such sets, however long the ladder of rules is.
class Climbs {
 public:
  /// The rules that a set waits for, with its context.
  using Awaited = Id<struct AwaitedNumber>;

  /// An item or a symbol, with its number of trees for each tree of the symbol that arrived.
  struct Result {
    uint32_t what;
    uint64_t weight;
  };

  /// Indices for `result`.
  struct Climb {
    /// The items that are left waiting.
    IdRange<> waiting;
    /// The symbol that arrived, and the finished rules that the set waits for.
    IdRange<> awaited;
    /// Those, and then the other finished rules.
    IdRange<> finished;
  };

  Climbs(const ParseTables& tables, Listing listing, Weights& weights, StepBudget& budget);

  /// It reorders `rules`.
  Awaited number(std::vector<uint32_t>& rules, EmptyTrees::Context context);
  /// By symbol: what those rules can start with, by implied items. Valid until the next call of anything else.
  ConstBits predicted(Awaited awaited) const { return predictions_[prediction_of_[awaited]]; }
  bool can_start_with(SymbolId symbol, SymbolId corner);

  /// `next` is the terminal that follows the symbol, or kNone for any.
  Climb of(Awaited awaited, SymbolId symbol, SymbolId next) {
    return climbs_.get({word_of(awaited, symbol), next}, [&] { return work_out(awaited, symbol, next); });
  }
  /// The listed items that those rules can begin with before `next`, in the order of EmptyStarts::taking.
  IdRange<> empty_starts_of(Awaited awaited, SymbolId next) {
    return starts_.get({word_of(awaited, next)}, [&] { return find_empty_starts(awaited, next); });
  }
  Result result(uint32_t index) const { return results_[index]; }

  /// From an item whose dot has just moved, over the symbols that can be empty. It calls `wait` with each item that can
  /// take `next`, and `finish` with the rule if that can end there. Both also get a weight.
  template <typename Wait, typename Finish>
  void step(ItemId item, uint64_t weight, SymbolId next, Wait&& wait, Finish&& finish) {
    for (; weight != 0 && has_terminal(tables_->items[item].row, next); ++item) {
      const ItemInfo& info = tables_->items[item];
      if (info.next == kNone) {
        if (may_finish(item, next)) finish(info.lhs, weight);
        return;
      }
      if (info.next == kAccept) {
        if (next == kEndOfInput || next == kNone) wait(item, weight);
        return;
      }
      if (next != kEndOfInput && has_terminal(info.next, next)) wait(item, weight);
      if (tables_->may_be_empty[info.next] == 0) return;
      budget_->charge(1);
      weight = weights_->product(weight, empties_.of(info.next, empties_.context_before(next)));
    }
  }

  const EmptyStarts& empty_starts() const { return empty_starts_; }
  EmptyTrees& empties() { return empties_; }
  /// Of the productions that were finished, on a whole parse or not: one with the gravest caveat, or kNone.
  ProductionId gravest_caveat();

 private:
  bool has_terminal(uint32_t row, SymbolId terminal) const {
    return terminal == kNone || has_bit(tables_->look_ahead[row], tables_->column_of(terminal));
  }
  bool may_finish(ItemId item, SymbolId next);
  void note_caveat(ProductionId production);
  Climb work_out(Awaited awaited, SymbolId symbol, SymbolId next);
  IdRange<> find_empty_starts(Awaited awaited, SymbolId next);
  void reach(SymbolId symbol, uint64_t weight);

  const ParseTables* tables_;
  Weights* weights_;
  StepBudget* budget_;
  EmptyTrees empties_;
  EmptyStarts empty_starts_;
  Predictions predictions_;
  /// Each has its rules in order, and then its context.
  SequenceSet awaited_;
  std::vector<uint32_t> prediction_of_;
  /// By symbol: the prediction of it alone, or kNone.
  std::vector<uint32_t> corners_of_;
  Memo<2, Climb> climbs_;
  Memo<1, IdRange<>> starts_;
  Arena<Result> results_;
  ProductionId gravest_ = kNone;

  // Of the climb at hand.
  /// By symbol; 0 where it is not reached.
  std::vector<uint64_t> trees_;
  /// The lowest last.
  std::vector<SymbolId> pending_;
  std::vector<SymbolId> done_;
};

}  // namespace earley::inline parsing
