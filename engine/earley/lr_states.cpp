#include "engine/earley/lr_states.h"

#include <algorithm>

namespace earley::inline parsing {
namespace {

/// Past this the fast loop makes no new states, and the chart does its work.
constexpr size_t kMostTableCells = size_t{8} << 20;

}  // namespace

LrStates::LrStates(const ParseTables& tables)
    : tables_(&tables),
      width_(tables.grammar->symbol_count()),
      base_predictions_(tables.left_corners),
      predictions_(tables.first_symbols),
      expected_(0, tables.look_ahead.words() * 64) {}

LrStates::State LrStates::base_state(std::span<const Chart::Entry> entries) {
  kernel_.clear();
  for (const Chart::Entry& entry : entries) kernel_.push_back(entry.item);
  std::ranges::sort(kernel_);
  kernel_.erase(std::unique(kernel_.begin(), kernel_.end()), kernel_.end());
  return intern(kernel_, kNone);
}

LrStates::State LrStates::intern(const std::vector<ItemId>& kernel, SymbolId symbol) {
  const bool is_base = symbol == kNone;
  auto& known = is_base ? base_states_ : inner_states_;
  if (const auto found = known.find(kernel); found != known.end()) return found->second;
  if (table_.size() + width_ > kMostTableCells) return kNone;

  const auto added = known.emplace(kernel, static_cast<State>(table_.size())).first;
  table_.resize(table_.size() + width_, kUnknown);
  Predictions& predictions = is_base ? base_predictions_ : predictions_;
  const Bits expected = expected_[expected_.add_row()];
  for (const ItemId item : kernel) {
    const ItemInfo& item_info = tables_->items[item];
    if (item_info.next < kAccept) predictions.await(item_info.next);
    unite(expected, tables_->look_ahead[item_info.row]);
  }
  states_.push_back({added->first, predictions.finish(), symbol, is_base});
  return added->second;
}

std::vector<ItemId> LrStates::advanced(const StateInfo& state, SymbolId symbol) const {
  std::vector<ItemId> kernel;
  for (const ItemId item : state.kernel) {
    if (tables_->items[item].next == symbol) kernel.push_back(item + 1);
  }
  const ConstBits predicted = (state.is_base ? base_predictions_ : predictions_)[state.prediction];
  for (const Starter& starter : tables_->starters_of(symbol)) {
    if (has_bit(predicted, starter.lhs) && (state.is_base || tables_->items[starter.item].dot == 1)) {
      kernel.push_back(starter.item);
    }
  }
  std::ranges::sort(kernel);
  kernel.erase(std::unique(kernel.begin(), kernel.end()), kernel.end());
  return kernel;
}

/// The complete items that allow the terminal next, S′ → S • among them.
std::vector<ItemId> LrStates::reducible(const StateInfo& state, SymbolId terminal) const {
  std::vector<ItemId> items;
  const auto consider = [&](ItemId item) {
    const ItemInfo& item_info = tables_->items[item];
    if (item_info.next < kAccept || !has_bit(tables_->look_ahead[item_info.row], tables_->column_of(terminal))) return;
    if (item_info.next == kAccept || !tables_->vetoes(item, terminal)) items.push_back(item);
  };
  for (const ItemId item : state.kernel) consider(item);
  for (const ItemId item : tables_->empty_items) {
    if (has_bit(predictions_[state.prediction], tables_->items[item].lhs)) consider(item);
  }
  return items;
}

LrStates::Action LrStates::compute(State state, SymbolId symbol) {
  const StateInfo from = info(state);
  const std::vector<ItemId> shifted = advanced(from, symbol);
  const std::vector<ItemId> reduced =
      tables_->grammar->is_terminal(symbol) && !from.is_base ? reducible(from, symbol) : std::vector<ItemId>();
  Action result = kStop;
  if (reduced.empty() && !shifted.empty() && symbol != kEndOfInput) {
    if (const State target = intern(shifted, symbol); target != kNone) result = target << 2 | kShift;
  } else if (shifted.empty() && reduced.size() == 1 && tables_->items[reduced[0]].next == kNone) {
    result = reduced[0] << 2 | kReduce;
  }
  return table_[state + symbol] = result;
}

}  // namespace earley::inline parsing
