#include "engine/earley/recognizer/empty_starts.h"

#include <algorithm>
#include <functional>

namespace earley::inline parsing {

EmptyStarts::EmptyStarts(const ParseTables& tables, Listing listing) : tables_(&tables) {
  if (listing == Listing::Off) return;
  cycle_of_ = components_of(tables.left_corners).of_node;
  by_terminal_.resize(tables.grammar->terminal_count());
  std::vector<Graph::Edge> corners;
  for (const Starter& starter : tables.starters) {
    const ItemId item = starter.item - 1;
    if (is_listed(item)) {
      listed_.push_back(item);
    } else {
      corners.emplace_back(starter.lhs, tables.items[item].next);
    }
  }
  implied_corners_ = Graph(cycle_of_.size(), corners);
  std::ranges::stable_sort(listed_, std::greater(), [&](ItemId item) { return cycle_of_[tables.items[item].lhs]; });
}

std::span<const ItemId> EmptyStarts::taking(SymbolId terminal) {
  if (terminal == kNone) return listed_;
  std::optional<std::vector<ItemId>>& items = by_terminal_[terminal];
  if (items) return *items;
  items.emplace();
  for (const ItemId item : listed_) {
    const ConstBits first = tables_->look_ahead[tables_->items[item].next];
    if (terminal != kEndOfInput && has_bit(first, tables_->column_of(terminal))) items->push_back(item);
  }
  return *items;
}

}  // namespace earley::inline parsing
