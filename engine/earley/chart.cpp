#include "engine/earley/chart.h"

#include <algorithm>

namespace earley::inline parsing {
namespace {

/// Predictions outlive a parse, up to this size.
constexpr size_t kMostPredictionWordsKept = size_t{4} << 20;
constexpr size_t kMostUngroupedPackings = 256;
/// Keeps the labels of symbol nodes apart from those of prefix nodes, which are items.
constexpr uint32_t kSymbolLabel = uint32_t{1} << 31;

}  // namespace

Chart::Chart(const ParseTables& tables) : tables_(&tables), predictions_(tables.left_corners), empties_(tables) {
  for (const SymbolId terminal : tables.grammar->terminals()) {
    if (tables.is_sensitive[terminal]) sensitive_signature_ |= uint64_t{1} << (terminal % 64);
  }
}

void Chart::reset(Forest& forest, StepBudget& budget, SymbolId start, SetId first_leo_set) {
  forest_ = &forest;
  budget_ = &budget;
  start_ = start;
  first_leo_set_ = first_leo_set;
  guide_ = {};
  sets_.truncate(0);
  entries_.truncate(0);
  links_.truncate(0);
  has_jumped_ = false;
  empties_.reset(forest);
  if (predictions_.words_held() > kMostPredictionWordsKept) predictions_ = Predictions(tables_->left_corners);
}

std::span<const Chart::Entry> Chart::entries(SetId set) const {
  return {entries_.begin() + (set == 0 ? 0 : sets_[set - 1].entry_limit), entries_.begin() + sets_[set].entry_limit};
}

/// Some of the set's entries, among them all that wait for `symbol`.
std::span<const Chart::Entry> Chart::entries_near(SetId set, SymbolId symbol) const {
  const std::span<const Entry> all = entries(set);
  if (all.size() <= kMostUnsorted) return all;
  const auto first = std::partition_point(all.begin(), all.end(), [&](const Entry& at) { return at.next < symbol; });
  return {first, std::partition_point(first, all.end(), [&](const Entry& at) { return at.next == symbol; })};
}

void Chart::add_look_ahead(const Arrival& arrival, Bits row) const {
  const auto add = [&](ItemId item) { unite(row, tables_->look_ahead[tables_->items[item].row]); };
  for (const Entry& entry : entries_near(arrival.from, arrival.symbol)) {
    if (entry.next == arrival.symbol) add(entry.item + 1);
  }
  const ConstBits predicted = awaited(arrival.from);
  for (const Starter& starter : tables_->starters_of(arrival.symbol)) {
    if (has_bit(predicted, starter.lhs)) add(starter.item);
  }
}

void Chart::set_look_ahead(NextTokens next) {
  context_ = next.tokens.size() == 1 ? empties_.context_before(next.tokens.first) : EmptyForest::kPlain;
  next_terminal_ = context_ == EmptyForest::kPlain ? kNone : forest_->tokens[next.tokens.first].terminal;
  next_words_.clear();
  next_signature_ = 0;
  const auto add = [&](uint32_t word, uint64_t bits) {
    next_signature_ |= bits;
    const auto known = std::ranges::find(next_words_, word, &std::pair<uint32_t, uint64_t>::first);
    if (known == next_words_.end()) {
      next_words_.emplace_back(word, bits);
    } else {
      known->second |= bits;
    }
  };
  if (!next.prune) {
    for (uint32_t word = 0; word < tables_->look_ahead.words(); ++word) add(word, UINT64_MAX);
    return;
  }
  for (const uint32_t token : next.tokens) {
    const uint32_t column = tables_->column_of(forest_->tokens[token].terminal);
    add(column / 64, uint64_t{1} << (column % 64));
  }
}

SetId Chart::add_set(std::span<const Arrival> arrivals, NextTokens next, uint32_t position, Completion completion) {
  set_look_ahead(next);
  completion_ = completion;
  position_ = position;
  accepted_ = {};
  if (!guide_.empty()) {
    const auto [first, limit] = std::equal_range(guide_.begin(), guide_.end(), Kept{position, 0, 0});
    kept_ = {first, limit};
  }
  nodes_.clear();
  const uint32_t first_entry = entries_.size();
  const NodeId first_node = forest_->packings.size();
  if (arrivals.empty()) advance(tables_->start_item(start_), 0, {}, {});
  const bool may_jump = completion == Completion::On && sets_.size() >= first_leo_set_;
  finished_.assign(arrivals.begin(), arrivals.end());
  while (!finished_.empty() && !budget_->exhausted()) {
    const Arrival arrival = finished_.back();
    finished_.pop_back();
    if (!may_jump || tables_->has_leo_links[arrival.symbol] == 0 || !jump(arrival)) arrive(arrival);
  }
  add_later_packings(first_node);
  close_set(first_entry);
  return sets_.size() - 1;
}

bool Chart::is_kept(ItemId item, SetId origin) const {
  const Kept entry{position_, item, sets_.empty() ? 0 : sets_[origin].position};
  return std::ranges::find(kept_, entry) != kept_.end();
}

void Chart::arrive(const Arrival& arrival) {
  // By index, since advancing may move the entries.
  const std::span<const Entry> near = entries_near(arrival.from, arrival.symbol);
  const auto first = static_cast<uint32_t>(near.data() - entries_.begin());
  for (const uint32_t index : IdRange<>{first, first + static_cast<uint32_t>(near.size())}) {
    const Entry entry = entries_[index];
    if (entry.next == arrival.symbol) advance(entry.item + 1, entry.origin, entry.node, arrival.child);
  }
  const ConstBits predicted = awaited(arrival.from);
  const std::span<const Starter> starters = tables_->starters_of(arrival.symbol);
  budget_->charge(1 + near.size() / 4 + starters.size() / 16);
  for (const Starter& starter : starters) {
    if (!has_bit(predicted, starter.lhs)) continue;
    const ItemInfo& info = tables_->items[starter.item];
    if (!can_go_on(info)) continue;
    Child skipped;
    if (info.dot > 1) {
      skipped = empties_.before_dot(starter.item - 1, sets_[arrival.from].context);
      if (skipped.is_none()) continue;
    }
    advance(starter.item, arrival.from, skipped, arrival.child);
  }
}

/// Adds `item`, whose dot has just passed `right`, and steps on over the symbols that can be empty.
void Chart::advance(ItemId item, SetId origin, Child left, Child right) {
  for (;; ++item) {
    const ItemInfo& info = tables_->items[item];
    if (!can_go_on(info)) return;
    budget_->charge(1);
    if (info.next == kNone) {
      if (completion_ == Completion::Off || (next_terminal_ != kNone && tables_->vetoes(item, next_terminal_))) return;
      return finish(item, origin, {item, left, right, kNone});
    }
    if (info.next == kAccept) {
      accepted_ = right;
      return;
    }
    Child prefix = right;
    if (!left.is_none()) {
      NodeId& node = nodes_.at(item, origin);
      if (node != kNone) return later_.push_back({node, {item, left, right, kNone}});
      prefix = forest_->add_node(item, left, right);
      node = prefix.node();
    }
    if (guide_.empty() || is_kept(item, origin)) entries_.add({info.next, item, origin, prefix});
    if (tables_->may_be_empty[info.next] == 0) return;
    left = prefix;
    right = empties_.of(info.next, context_);
    if (right.is_none()) return;
  }
}

void Chart::finish(ItemId item, SetId origin, const Packing& packing) {
  const SymbolId lhs = tables_->items[item].lhs;
  NodeId& node = nodes_.at(lhs | kSymbolLabel, origin);
  if (node != kNone) return later_.push_back({node, packing});
  node = forest_->packings.add(packing);
  finished_.push_back({lhs, origin, Child::of_node(node)});
}

/// Node by node, so that a walk along a node's packings reads neighbouring memory.
void Chart::add_later_packings(NodeId first_node) {
  const auto add = [&](const LaterPacking& later) { forest_->add_packing(later.node, later.packing); };
  if (later_.size() <= kMostUngroupedPackings) {
    for (const LaterPacking& later : later_) add(later);
  } else {
    std::vector<Graph::Edge> edges(later_.size());
    for (uint32_t index = 0; index < later_.size(); ++index) edges[index] = {later_[index].node - first_node, index};
    const Graph by_node(forest_->packings.size() - first_node, edges);
    for (uint32_t node = 0; node < by_node.size(); ++node) {
      for (const uint32_t index : by_node[node]) add(later_[index]);
    }
  }
  later_.clear();
}

void Chart::close_set(uint32_t first_entry) {
  const std::span<Entry> added(entries_.begin() + first_entry, entries_.end());
  if (added.size() > kMostUnsorted) {
    std::sort(added.begin(), added.end(), [](const Entry& one, const Entry& other) {
      return (uint64_t{one.next} << 32 | one.origin) < (uint64_t{other.next} << 32 | other.origin);
    });
  }
  for (const Entry& entry : added) predictions_.await(entry.next);
  // Charged whether the prediction is new or not, so that steps do not depend on earlier parses.
  budget_->charge(words_for(tables_->grammar->symbol_count()) / 8);
  sets_.add({entries_.size(), predictions_.finish(), context_, kNone, position_});
}

}  // namespace earley::inline parsing
