// Earley's sets, and the forest that grows with them.
//
// A set stores only the items that started earlier and still wait for a symbol. Predicted items are implied by its
// Predictions number, and complete ones are forest nodes. Scanning and completing are then one operation: a symbol
// arrives from an earlier set, and whatever waited for it there advances.
#pragma once

#include "engine/base/step_budget.h"
#include "engine/earley/empty_forest.h"
#include "engine/earley/node_table.h"
#include "engine/earley/parser.h"
#include "engine/earley/predictions.h"

namespace earley::inline parsing {

using SetId = uint32_t;

/// A token or a finished rule that starts at the set `from` and ends at the set being built.
struct Arrival {
  SymbolId symbol;
  SetId from;
  Child child;
};

/// What comes after the set being built.
struct NextTokens {
  /// Indices into the forest's tokens. None where they are not known yet.
  IdRange<> tokens;
  /// Whether to drop the items that cannot go on with any of them.
  bool prune = false;
};

class Chart {
 public:
  /// An item that waits for `next`. `node` covers what is before its dot.
  struct Entry {
    SymbolId next;
    ItemId item;
    SetId origin;
    Child node;
  };

  /// An item that a guided chart may keep at `position`. `origin` is a position too.
  struct Kept {
    uint32_t position;
    ItemId item;
    uint32_t origin;

    bool operator==(const Kept&) const = default;
    bool operator<(const Kept& other) const { return position < other.position; }
  };

  enum class Completion : uint8_t {
    On,
    /// For the positions inside a deterministic stretch, where it is known that nothing ends.
    Off,
  };

  explicit Chart(const ParseTables& tables);

  /// Sets before `first_leo_set` complete without Leo's links.
  void reset(Forest& forest, StepBudget& budget, SymbolId start, SetId first_leo_set);
  /// Until the next reset, the sets have no entries but these, which are sorted.
  void keep_only(std::span<const Kept> guide) { guide_ = guide; }

  /// Builds the next set. The first has no arrivals. `position` is for the guide.
  SetId add_set(std::span<const Arrival> arrivals, NextTokens next, uint32_t position,
                Completion completion = Completion::On);

  /// The start symbol's node, if all the input up to the newest set is a sentence.
  Child accepted() const { return accepted_; }
  /// By symbol: what can start at the set. Valid until the next set is added.
  ConstBits awaited(SetId set) const { return predictions_[sets_[set].prediction]; }
  std::span<const Entry> entries(SetId set) const;
  /// Adds to `row` the look-ahead of what the arrival advances: a superset of the terminals that can come next.
  void add_look_ahead(const Arrival& arrival, Bits row) const;

  /// Gives the nodes below `roots` the completions that Leo's links skipped.
  void restore_skipped(std::span<const NodeId> roots);

 private:
  struct Set {
    /// Its entries end here, and the next set's begin.
    uint32_t entry_limit;
    uint32_t prediction;
    EmptyForest::Context context;
    /// A list through LeoLink::next_in_set.
    uint32_t links;
    uint32_t position;
  };

  /// Leo's memo. Exactly one item waits for `symbol` in a set, and is finished by it but for a nullable tail. Finishing
  /// that may finish another such item, the parent, and so on; the parser jumps to the end of that chain.
  struct LeoLink {
    SymbolId symbol;
    uint32_t next_in_set;
    /// The waiting item after its advance, or kNone where there is no link.
    ItemId item = kNone;
    SetId origin = 0;
    Child left;
    uint32_t parent = kNone;
    /// The complete item and the origin at the end of the chain.
    ItemId top_item = 0;
    SetId top_origin = 0;
    /// Terminals (modulo 64) that a tail on the chain could take, or that make one differ. They bar the jump.
    uint64_t barred = 0;
    /// While restoring the chains of `restored_top`: the node of `symbol`.
    NodeId restored_top = kNone;
    NodeId restored_node = kNone;
  };

  /// A further packing for a node of the set being built.
  struct LaterPacking {
    NodeId node;
    Packing packing;
  };

  /// In a packing: `left` is a LeoLink's index, and `right` the node that finished the link's symbol.
  static constexpr ItemId kLeoPacking = kNone;
  /// Up to this many entries are searched in order; more are sorted by symbol.
  static constexpr size_t kMostUnsorted = 12;

  void set_look_ahead(NextTokens next);
  bool can_go_on(const ItemInfo& item) const {
    const ConstBits row = tables_->look_ahead[item.row];
    for (const auto& [word, bits] : next_words_) {
      if ((row[word] & bits) != 0) return true;
    }
    return false;
  }
  std::span<const Entry> entries_near(SetId set, SymbolId symbol) const;
  bool is_kept(ItemId item, SetId origin) const;
  void arrive(const Arrival& arrival);
  void advance(ItemId item, SetId origin, Child left, Child right);
  void finish(ItemId item, SetId origin, const Packing& packing);
  void add_later_packings(NodeId first_node);
  void close_set(uint32_t first_entry);

  // In leo.cpp.
  bool jump(const Arrival& arrival);
  uint32_t known_link(SetId set, SymbolId symbol) const;
  uint32_t link_for(SetId set, SymbolId symbol);
  uint32_t add_link(SetId set, SymbolId symbol);
  bool find_only_waiter(SetId set, LeoLink& link);
  bool pass_empty_tail(LeoLink& link) const;
  void restore_chains(NodeId top);
  Packing finished_packing(const LeoLink& link, Child child);

  const ParseTables* tables_;
  Predictions predictions_;
  EmptyForest empties_;
  uint64_t sensitive_signature_ = 0;

  Forest* forest_ = nullptr;
  StepBudget* budget_ = nullptr;
  SymbolId start_ = kNone;
  SetId first_leo_set_ = 0;
  std::span<const Kept> guide_;
  Arena<Set> sets_;
  Arena<Entry> entries_;
  Arena<LeoLink> links_;
  bool has_jumped_ = false;

  // Of the set being built.
  NodeTable nodes_;
  std::span<const Kept> kept_;
  std::vector<Arrival> finished_;
  std::vector<LaterPacking> later_;
  /// The words of a look-ahead row that the next tokens have bits in.
  std::vector<std::pair<uint32_t, uint64_t>> next_words_;
  uint64_t next_signature_ = 0;
  /// kNone unless it is sensitive.
  SymbolId next_terminal_ = kNone;
  EmptyForest::Context context_ = EmptyForest::kPlain;
  Completion completion_ = Completion::On;
  uint32_t position_ = 0;
  Child accepted_;

  // Buffers.
  std::vector<uint32_t> new_links_;
  std::vector<Packing> jumps_;
  std::vector<Packing> restored_;
};

}  // namespace earley::inline parsing
