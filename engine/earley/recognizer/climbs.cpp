#include "engine/earley/recognizer/climbs.h"

#include <algorithm>
#include <utility>

namespace earley::inline parsing {

Climbs::Climbs(const ParseTables& tables, Listing listing, Weights& weights, StepBudget& budget)
    : tables_(&tables),
      weights_(&weights),
      budget_(&budget),
      empties_(tables, weights, budget),
      empty_starts_(tables, listing),
      predictions_(empty_starts_.implied_corners()),
      corners_of_(tables.grammar->symbol_count(), kNone),
      trees_(tables.grammar->symbol_count()) {}

Climbs::Awaited Climbs::number(std::vector<uint32_t>& rules, EmptyTrees::Context context) {
  std::ranges::sort(rules);
  rules.erase(std::unique(rules.begin(), rules.end()), rules.end());
  rules.push_back(context);
  const auto [awaited, is_new] = awaited_.add(rules);
  rules.pop_back();
  if (is_new) {
    budget_->charge(rules.size() + words_for(trees_.size()));
    for (const uint32_t rule : rules) predictions_.await(rule);
    prediction_of_.push_back(predictions_.finish());
  }
  return awaited;
}

bool Climbs::can_start_with(SymbolId symbol, SymbolId corner) {
  if (symbol == corner || tables_->grammar->is_terminal(symbol)) return symbol == corner;
  if (corners_of_[symbol] == kNone) {
    predictions_.await(symbol);
    corners_of_[symbol] = predictions_.finish();
  }
  return has_bit(predictions_[corners_of_[symbol]], corner);
}

bool Climbs::may_finish(ItemId item, SymbolId next) {
  if (tables_->has_caveat) note_caveat(tables_->grammar->production_of(item));
  return next == kNone || !tables_->is_sensitive[next] || !tables_->vetoes(item, next);
}

void Climbs::note_caveat(ProductionId production) {
  const Caveat gravest = gravest_ == kNone ? Caveat::None : tables_->grammar->production(gravest_).caveat;
  if (tables_->grammar->production(production).caveat > gravest) gravest_ = production;
}

ProductionId Climbs::gravest_caveat() {
  for (const Packing& packing : empties_.forest().packings) note_caveat(tables_->grammar->production_of(packing.item));
  return gravest_;
}

IdRange<> Climbs::find_empty_starts(Awaited awaited, SymbolId next) {
  const uint32_t first = results_.size();
  const std::span<const ItemId> items = empty_starts_.taking(next);
  budget_->charge(2 + items.size() / 8);
  for (const ItemId item : items) {
    const SymbolId rule = tables_->items[item].lhs;
    bool is_predicted = has_bit(predicted(awaited), rule);
    for (uint32_t earlier = first; !is_predicted && earlier < results_.size(); ++earlier) {
      is_predicted = can_start_with(tables_->items[results_[earlier].what].next, rule);
    }
    budget_->charge((results_.size() - first) / 8);
    if (!is_predicted) continue;
    if (const uint64_t trees = empties_.before_dot(item, empties_.context_before(next))) results_.add({item, trees});
  }
  return {first, results_.size()};
}

/// A rule is taken up after all that can be the whole of it, so that its trees are summed by then.
void Climbs::reach(SymbolId symbol, uint64_t weight) {
  const std::vector<uint32_t>& heights = tables_->heights;
  if (trees_[symbol] == 0) {
    trees_[symbol] = weight;
    pending_.insert(std::ranges::find_if(pending_, [&](SymbolId other) { return heights[other] <= heights[symbol]; }),
                    symbol);
  } else {
    const bool is_cycle = tables_->has_cycle && std::ranges::count(pending_, symbol) == 0;
    trees_[symbol] = is_cycle ? weights_->too_many() : weights_->sum(trees_[symbol], weight);
  }
}

Climbs::Climb Climbs::work_out(Awaited awaited, SymbolId symbol, SymbolId next) {
  constexpr uint64_t kStepsPerClimb = 4;
  const std::span<const uint32_t> rules = awaited_[awaited].first(awaited_[awaited].size() - 1);
  const EmptyTrees::Context context = awaited_[awaited].back();
  const ConstBits is_predicted = predicted(awaited);
  const uint32_t first = results_.size();
  done_.clear();
  for (reach(symbol, 1); !pending_.empty();) {
    const SymbolId arrived = done_.emplace_back(pending_.back());
    pending_.pop_back();
    const std::span<const Starter> starters = tables_->starters_of(arrived);
    budget_->charge(1 + (starters.size() + pending_.size()) / 16);
    for (const Starter& starter : starters) {
      if (!has_bit(is_predicted, starter.lhs)) continue;
      const ItemInfo& info = tables_->items[starter.item];
      if (!has_terminal(info.row, next) || empty_starts_.is_listed(starter.item - 1)) continue;
      const uint64_t skipped = info.dot > 1 ? empties_.before_dot(starter.item - 1, context) : 1;
      step(
          starter.item, weights_->product(trees_[arrived], skipped), next,
          [&](ItemId item, uint64_t weight) {
            results_.add({item, weight});
          },
          [&](SymbolId rule, uint64_t weight) { reach(rule, weight); });
    }
  }
  const uint32_t first_finished = results_.size();
  const auto others = std::partition(done_.begin() + 1, done_.end(), [&](SymbolId rule) {
    return std::binary_search(rules.begin(), rules.end(), uint32_t{rule});
  });
  for (const SymbolId finished : done_) results_.add({finished, std::exchange(trees_[finished], 0)});
  budget_->charge(kStepsPerClimb + first_finished - first);
  return {{first, first_finished},
          {first_finished, first_finished + static_cast<uint32_t>(others - done_.begin())},
          {first_finished, results_.size()}};
}

}  // namespace earley::inline parsing
