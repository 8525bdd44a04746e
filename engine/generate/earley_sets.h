// Earley's recogniser as textbooks give it, under the added rule S′ → S, with Aycock and Horspool's step over nullable
// symbols and, if asked for, Leo's completer. It spells out every prediction, looks no token ahead and builds no
// forest: it is for reading and for walking prefixes, and engine/earley is for parsing.
#pragma once

#include <unordered_set>

#include "engine/base/step_budget.h"
#include "engine/grammar/relations.h"

namespace earley::inline generate {

enum class CompleterKind : uint8_t { Plain, Leo };

struct ChartItem {
  enum class Operation : uint8_t {
    Start,
    Predict,
    Scan,
    Complete,
    /// The dot moved over a symbol that can be empty.
    Skip,
    /// The topmost item of a chain of completions, added without those below it.
    Leo,
  };

  ItemId item;
  /// The set where its production was predicted.
  uint32_t origin;
  Operation operation;
  /// The item that predicted it, or whose dot moved. Like `completed`, an index into all items.
  uint32_t source = kNone;
  /// The finished item that set off a completion.
  uint32_t completed = kNone;
};

class EarleySets {
 public:
  /// A terminal that was read after a set.
  struct Scan {
    uint32_t set;
    SymbolId terminal;
  };
  /// Where the input may end, the dot moves over the end of the input as over an empty symbol.
  enum class Place : uint8_t { Inside, AtEnd };
  struct Waiter {
    SymbolId symbol;
    uint32_t item;
  };

  EarleySets(const Grammar& grammar, SymbolId start, CompleterKind completer);

  /// The given grammar under the same numbers, with S′ as its start.
  const Grammar& grammar() const { return grammar_; }
  uint32_t set_count() const { return static_cast<uint32_t>(sets_.size()); }
  uint32_t item_count() const { return static_cast<uint32_t>(items_.size()); }
  IdRange<> items_of(uint32_t set) const;
  const ChartItem& item(uint32_t index) const { return items_[index]; }
  uint32_t set_of(uint32_t index) const;
  SymbolId lhs(const ChartItem& item) const { return grammar_.production(grammar_.production_of(item.item)).lhs; }

  /// The items that have a symbol after the dot, sorted by it.
  std::span<const Waiter> waiters(uint32_t set) const { return sets_[set].waiters; }
  std::span<const Waiter> waiters(uint32_t set, SymbolId symbol) const;
  bool accepts(uint32_t set) const;

  /// The first set takes no scans. The set is unfinished if the budget runs out.
  void add_set(std::span<const Scan> scans, Place place, StepBudget& budget);
  void remove_last_set();

 private:
  struct Set {
    uint32_t first_item;
    std::vector<Waiter> waiters;
  };

  void process(uint32_t index, Place place, StepBudget& budget);
  void complete(uint32_t index, StepBudget& budget);
  void advance(uint32_t source, ChartItem::Operation operation, uint32_t completed = kNone);
  void list_last_waiters();
  void find_last_topmosts();
  uint32_t topmost_waiter(uint32_t set, SymbolId symbol) const;

  Grammar grammar_;
  CompleterKind completer_;
  std::vector<bool> nullable_;
  std::vector<bool> nullable_at_end_;
  std::vector<ChartItem> items_;
  std::vector<Set> sets_;
  /// Leo's memo. By item, if it alone in its set waits for its last symbol: the waiter at the top of its chain.
  std::vector<uint32_t> topmost_;
  // What the set being built has already.
  std::unordered_set<uint64_t> advanced_;
  std::vector<bool> predicted_;
  /// By symbol, for sorting a set's waiters. All 0 between sets.
  std::vector<uint32_t> places_;
};

}  // namespace earley::inline generate
