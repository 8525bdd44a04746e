#include "engine/generate/earley_sets.h"

#include <algorithm>
#include <array>
#include <utility>

namespace earley::inline generate {
namespace {

constexpr uint64_t kStepsPerChartItem = 5;

Grammar with_added_start(const Grammar& grammar, SymbolId start) {
  GrammarBuilder builder(grammar);
  for (const ProductionId id : grammar.productions()) builder.add_production(grammar.production(id), grammar.rhs(id));
  std::string name = grammar.symbol(start).name + "′";
  while (grammar.find_rule(name) != kNone) name += "′";
  const SymbolId added = builder.add_symbol({.name = std::move(name)});
  builder.add_production({.lhs = added}, std::array{start});
  Grammar augmented = std::move(builder).build();
  augmented.start = added;
  return augmented;
}

}  // namespace

EarleySets::EarleySets(const Grammar& grammar, SymbolId start, CompleterKind completer)
    : grammar_(with_added_start(grammar, start)),
      completer_(completer),
      nullable_(nullable_symbols(grammar_)),
      predicted_(grammar_.symbol_count()),
      places_(grammar_.symbol_count()) {
  const ShortestSentences shortest(grammar_);
  for (SymbolId id = 0; id < grammar_.symbol_count(); ++id) nullable_at_end_.push_back(shortest.length(id) == 0);
}

IdRange<> EarleySets::items_of(uint32_t set) const {
  return {sets_[set].first_item, set + 1 < set_count() ? sets_[set + 1].first_item : item_count()};
}

uint32_t EarleySets::set_of(uint32_t index) const {
  return static_cast<uint32_t>(std::ranges::upper_bound(sets_, index, {}, &Set::first_item) - sets_.begin() - 1);
}

std::span<const EarleySets::Waiter> EarleySets::waiters(uint32_t set, SymbolId symbol) const {
  const std::vector<Waiter>& all = sets_[set].waiters;
  return {std::ranges::lower_bound(all, symbol, {}, &Waiter::symbol),
          std::ranges::upper_bound(all, symbol, {}, &Waiter::symbol)};
}

bool EarleySets::accepts(uint32_t set) const {
  for (const uint32_t index : items_of(set)) {
    if (items_[index].item == items_.front().item + 1) return true;
  }
  return false;
}

void EarleySets::add_set(std::span<const Scan> scans, Place place, StepBudget& budget) {
  const uint32_t first = item_count();
  if (sets_.empty()) {
    const ProductionId added = grammar_.productions_of(grammar_.start).first;
    items_.push_back({grammar_.production(added).first_item, 0, ChartItem::Operation::Start});
  }
  sets_.push_back({first, {}});
  advanced_ = {};
  for (const Scan scan : scans) {
    for (const Waiter waiter : waiters(scan.set, scan.terminal)) advance(waiter.item, ChartItem::Operation::Scan);
  }
  for (uint32_t index = first; index < item_count() && budget.spend(kStepsPerChartItem); ++index) {
    process(index, place, budget);
  }
  list_last_waiters();
  topmost_.resize(items_.size(), kNone);
  if (completer_ == CompleterKind::Leo) find_last_topmosts();
}

void EarleySets::remove_last_set() {
  items_.resize(sets_.back().first_item);
  topmost_.resize(items_.size());
  sets_.pop_back();
}

void EarleySets::process(uint32_t index, Place place, StepBudget& budget) {
  const SymbolId next = grammar_.after_dot(items_[index].item);
  if (next == kNone) {
    // What is empty needs no completer: each waiter steps over it by itself.
    if (items_[index].origin + 1 != set_count()) complete(index, budget);
    return;
  }
  if (!grammar_.is_terminal(next) && !predicted_[next]) {
    predicted_[next] = true;
    for (const ProductionId id : grammar_.productions_of(next)) {
      items_.push_back({grammar_.production(id).first_item, set_count() - 1, ChartItem::Operation::Predict, index});
    }
  }
  if (place == Place::AtEnd ? nullable_at_end_[next] : nullable_[next]) {
    advance(index, next == kEndOfInput ? ChartItem::Operation::Scan : ChartItem::Operation::Skip);
  }
}

void EarleySets::complete(uint32_t index, StepBudget& budget) {
  const ChartItem finished = items_[index];
  const std::span<const Waiter> waiting = waiters(finished.origin, lhs(finished));
  const uint32_t topmost = topmost_waiter(finished.origin, lhs(finished));
  if (topmost != kNone && topmost != waiting.front().item) {
    advance(topmost, ChartItem::Operation::Leo, index);
    return;
  }
  budget.spend(waiting.size());
  for (const Waiter waiter : waiting) advance(waiter.item, ChartItem::Operation::Complete, index);
}

void EarleySets::advance(uint32_t source, ChartItem::Operation operation, uint32_t completed) {
  const ChartItem moved{items_[source].item + 1, items_[source].origin, operation, source, completed};
  if (advanced_.insert(uint64_t{moved.item} << 32 | moved.origin).second) items_.push_back(moved);
}

uint32_t EarleySets::topmost_waiter(uint32_t set, SymbolId symbol) const {
  const std::span<const Waiter> waiting = waiters(set, symbol);
  return waiting.size() == 1 ? topmost_[waiting.front().item] : kNone;
}

/// A counting sort, since many items wait for few symbols.
void EarleySets::list_last_waiters() {
  const IdRange<> items = items_of(set_count() - 1);
  std::vector<SymbolId> symbols;
  for (const uint32_t index : items) {
    const SymbolId next = grammar_.after_dot(items_[index].item);
    if (next != kNone && places_[next]++ == 0) symbols.push_back(next);
  }
  std::ranges::sort(symbols);
  uint32_t count = 0;
  for (const SymbolId symbol : symbols) count += std::exchange(places_[symbol], count);
  std::vector<Waiter>& waiting = sets_.back().waiters;
  waiting.resize(count);
  for (const uint32_t index : items) {
    const SymbolId next = grammar_.after_dot(items_[index].item);
    if (next != kNone) waiting[places_[next]++] = {next, index};
  }
  for (const SymbolId symbol : symbols) {
    places_[symbol] = 0;
    predicted_[symbol] = false;
  }
}

/// An item comes after the one that predicted it, so the memo above it is ready.
void EarleySets::find_last_topmosts() {
  for (const uint32_t index : items_of(set_count() - 1)) {
    const ChartItem& waiter = items_[index];
    const SymbolId next = grammar_.after_dot(waiter.item);
    if (next == kNone || grammar_.is_terminal(next) || grammar_.after_dot(waiter.item + 1) != kNone) continue;
    const uint32_t above = topmost_waiter(waiter.origin, lhs(waiter));
    topmost_[index] = above == kNone ? index : above;
  }
}

}  // namespace earley::inline generate
