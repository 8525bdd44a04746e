// Earley's sets without positions: it accepts and counts, and builds no forest.
//
// Take F → F B | ε, B → B s | s: a list of lists. After `s s s` the chart has B → B • s three times, from 0, from 1 and
// from 2, and it goes on growing. But an origin matters only for the items that wait there. So here an item points to
// the set of those, equal sets are one, and an item that comes twice points to the union of the two:
//
//     after s       { F → F • B on start,  B → B • s on X }      X = the stacks that a B can start on
//     after s s     { F → F • B on start,  B → B • s on X′ }     with twice the trees
//     after s s s   the same set, with twice the trees again
//
// A move from a set over a token is worked out once. Real texts come back to the same sets all the time, so most tokens
// cost one look-up, and the count is the product of the factors that the moves gave.
#pragma once

#include <vector>

#include "engine/earley/recognizer/climbs.h"
#include "engine/earley/recognizer/stack_sets.h"

namespace earley::inline parsing {

class Recognizer {
 public:
  using Top = StackSets::Top;

  struct Method {
    Counting counting = Counting::Off;
    Listing listing = Listing::On;
  };

  /// Once the budget is exhausted, its results mean nothing.
  Recognizer(const ParseTables& tables, Method method, StepBudget& budget);
  Recognizer(const Recognizer&) = delete;

  // In all of these, `next` is the terminal that follows, or kNone for any. A set has only the items that can take it.

  Weighted first(SymbolId start, SymbolId next);

  /// When a token or a rule that is not empty has come after `set`. After a rule, the empty starts are not yet listed.
  Weighted after(StackSet set, SymbolId symbol, SymbolId next) {
    const Weighted* const known = moves_.find({word_of(set, symbol), next});
    return known != nullptr ? *known : work_out(set, symbol, next);
  }

  /// The set of any of them. They were made for any next terminal.
  Weighted union_of(std::span<const Weighted> parts);

  /// What `after` is made of. It calls `wait(top, item, weight)` where a top of the set moves on to `item`,
  /// `finish(top, rule, weight)` where a top finishes its rule, and then `start(item, weight)` for each new item.
  template <typename Wait, typename Finish, typename Start>
  void for_each_outcome(StackSet set, SymbolId symbol, SymbolId next, Wait&& wait, Finish&& finish, Start&& start) {
    const Climbs::Climb climb = climb_of(set, symbol, next);
    budget_->charge(1 + sets_.tops_of(set).size() * climb.awaited.size() / 4);
    for (const uint32_t index : sets_.tops_of(set)) {
      const Top top = sets_.top(index);
      for (const uint32_t result : climb.awaited) {
        if (climbs_.result(result).what != tables_->items[top.item].next) continue;
        climbs_.step(
            top.item + 1, weights_.product(top.weight, climbs_.result(result).weight), next,
            [&](ItemId item, uint64_t weight) { wait(top, item, weight); },
            [&](SymbolId rule, uint64_t weight) { finish(top, rule, weight); });
      }
    }
    for (const uint32_t result : climb.waiting) start(climbs_.result(result).what, climbs_.result(result).weight);
  }

  /// A rule that ends with a token, and the set that it began after.
  struct Finished {
    SymbolId rule;
    StackSet origin;
  };
  /// All of them for one token.
  void find_finished(StackSet set, SymbolId terminal, SymbolId next, std::vector<Finished>& found);

  /// The item of a whole sentence, if the set has it. Otherwise kNone.
  ItemId accepting_item(StackSet set) const;
  /// Adds the terminals that can come after the set, but for the end of the input.
  void add_expected(StackSet set, Bits terminals);

  const ParseTables& tables() const { return *tables_; }
  const StackSets& sets() const { return sets_; }
  const Weights& weights() const { return weights_; }
  bool is_listed(ItemId item) const { return climbs_.empty_starts().is_listed(item); }
  EmptyTrees& empties() { return climbs_.empties(); }
  ProductionId gravest_caveat() { return climbs_.gravest_caveat(); }

 private:
  struct Arrival {
    StackSet set;
    SymbolId symbol;
  };

  Climbs::Awaited awaited_by(StackSet set);
  Climbs::Climb climb_of(StackSet set, SymbolId symbol, SymbolId next) {
    return climbs_.of(awaited_by(set), symbol, next);
  }
  Weighted work_out(StackSet set, SymbolId symbol, SymbolId next);
  bool try_move(Arrival arrival, SymbolId next, Weighted& result);
  Weighted with_empty_starts(Weighted stacks, SymbolId next);
  bool can_start(const Top& top, SymbolId rule);
  Weighted part_for(StackSet set, SymbolId rule);

  const ParseTables* tables_;
  StepBudget* budget_;
  Weights weights_;
  StackSets sets_;
  Climbs climbs_;
  /// By set, or kNone.
  Arena<Climbs::Awaited> awaited_;
  Memo<2, Weighted> moves_;
  /// By set and next terminal.
  Memo<1, Weighted> completed_;

  // Buffers.
  std::vector<Arrival> pending_;
  std::vector<Weighted> finished_;
  std::vector<Top> tops_;
  std::vector<Top> part_;
  std::vector<uint32_t> rules_;
};

}  // namespace earley::inline parsing
