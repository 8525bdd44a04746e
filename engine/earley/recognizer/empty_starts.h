#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/earley/parse_tables.h"

namespace earley::inline parsing {

/// Listing costs each new set more, and pays where stacks would otherwise be of too many kinds.
enum class Listing : uint8_t { Off, On };

/// The items that a rule can begin with although their dot is not at its start, since all before it can be empty.
///
/// The chart only implies them. The recognizer can *list* them on its stacks, because L → L • x has the same future
/// whether its L was empty or not, and two stacks that differ only in that should be one. But where a rule begins with
/// itself through such an item, as in A → N • A b, there would be no end of them. Those stay implied.
class EmptyStarts {
 public:
  EmptyStarts(const ParseTables& tables, Listing listing);

  bool lists_any() const { return !cycle_of_.empty(); }

  /// `item` waits for a symbol, and is of a production of the grammar.
  bool is_listed(ItemId item) const {
    const ItemInfo& info = tables_->items[item];
    return info.dot > 0 && lists_any() && cycle_of_[info.next] != cycle_of_[info.lhs];
  }

  /// From each rule to what it can start with by items that are not listed.
  const Graph& implied_corners() const { return lists_any() ? implied_corners_ : tables_->left_corners; }

  /// The listed items that can take the terminal, or any for kNone. Each comes after those that can lead to its rule.
  std::span<const ItemId> taking(SymbolId terminal);

 private:
  const ParseTables* tables_;
  /// By symbol: its component among the left corners.
  std::vector<uint32_t> cycle_of_;
  Graph implied_corners_;
  std::vector<ItemId> listed_;
  std::vector<std::optional<std::vector<ItemId>>> by_terminal_;
};

}  // namespace earley::inline parsing
