#include "engine/earley/recognizer/recognizer.h"

#include <algorithm>
#include <utility>

namespace earley::inline parsing {

Recognizer::Recognizer(const ParseTables& tables, Method method, StepBudget& budget)
    : tables_(&tables),
      budget_(&budget),
      weights_(method.counting, budget),
      sets_(weights_, budget),
      climbs_(tables, method.listing, weights_, budget) {}

Weighted Recognizer::first(SymbolId start, SymbolId next) {
  tops_.clear();
  climbs_.step(
      tables_->start_item(start), 1, next,
      [&](ItemId item, uint64_t weight) {
        tops_.push_back({item, StackSets::kBottom, weight});
      },
      [](SymbolId, uint64_t) {});
  return with_empty_starts(sets_.gather(tops_, empties().context_before(next)), next);
}

Weighted Recognizer::union_of(std::span<const Weighted> parts) {
  if (parts.size() == 1) return parts[0];
  tops_.clear();
  for (const Weighted& part : parts) sets_.spread(part, tops_);
  return sets_.gather(tops_, EmptyForest::kPlain);
}

Climbs::Awaited Recognizer::awaited_by(StackSet set) {
  while (awaited_.size() <= set) awaited_.add(kNone);
  if (awaited_[set] != kNone) return awaited_[set];
  rules_.clear();
  for (const uint32_t index : sets_.tops_of(set)) {
    const SymbolId symbol = tables_->items[sets_.top(index).item].next;
    if (symbol != kAccept && !tables_->grammar->is_terminal(symbol)) rules_.push_back(symbol);
  }
  return awaited_[set] = climbs_.number(rules_, sets_.context_of(set));
}

Weighted Recognizer::work_out(StackSet set, SymbolId symbol, SymbolId next) {
  constexpr uint64_t kStepsPerMove = 3;
  Weighted result;
  pending_.assign(1, {set, symbol});
  while (!pending_.empty() && budget_->spend(kStepsPerMove)) {
    const Arrival arrival = pending_.back();
    if (!try_move(arrival, next, result)) continue;
    if (tables_->grammar->is_terminal(arrival.symbol)) result = with_empty_starts(result, next);
    moves_.add({word_of(arrival.set, arrival.symbol), next}, result);
    pending_.pop_back();
  }
  return budget_->exhausted() ? Weighted{StackSets::kNoStack} : result;
}

/// A move needs those of the rules that it finishes. If some are not known, it adds them to `pending_` and fails.
bool Recognizer::try_move(Arrival arrival, SymbolId next, Weighted& result) {
  const size_t depth = pending_.size();
  tops_.clear();
  finished_.clear();
  SymbolId started_rule = kNone;
  Weighted origin;
  for_each_outcome(
      arrival.set, arrival.symbol, next,
      [&](const Top& top, ItemId item, uint64_t weight) {
        tops_.push_back({item, top.below, weight});
      },
      [&](const Top& top, SymbolId rule, uint64_t weight) {
        const Weighted* const known = moves_.find({word_of(top.below, rule), next});
        if (known == nullptr) {
          pending_.push_back({top.below, rule});
        } else if (known->set != StackSets::kNoStack) {
          finished_.push_back({known->set, weights_.product(known->weight, weight)});
        }
      },
      [&](ItemId item, uint64_t weight) {
        if (pending_.size() > depth) return;
        const SymbolId rule = tables_->items[item].lhs;
        if (std::exchange(started_rule, rule) != rule) origin = part_for(arrival.set, rule);
        tops_.push_back({item, origin.set, weights_.product(origin.weight, weight)});
      });
  if (pending_.size() > depth) return false;
  if (tops_.empty() && finished_.size() == 1) {
    result = finished_[0];
  } else {
    for (const Weighted& part : finished_) sets_.spread(part, tops_);
    result = sets_.gather(tops_, empties().context_before(next));
  }
  return true;
}

Weighted Recognizer::with_empty_starts(Weighted stacks, SymbolId next) {
  if (!climbs_.empty_starts().lists_any()) return stacks;
  const IdRange<> starts = climbs_.empty_starts_of(awaited_by(stacks.set), next);
  if (starts.size() == 0) return stacks;
  const Weighted whole = completed_.get({word_of(stacks.set, next)}, [&] {
    const EmptyTrees::Context context = sets_.context_of(stacks.set);
    tops_.clear();
    sets_.spread({stacks.set}, tops_);
    for (const uint32_t index : starts) {
      const Climbs::Result start = climbs_.result(index);
      budget_->charge(1 + tops_.size() / 4);
      part_.clear();
      for (const Top& top : tops_) {
        if (can_start(top, tables_->items[start.what].lhs)) part_.push_back(top);
      }
      const Weighted origin = sets_.gather(part_, context);
      tops_.push_back({start.what, origin.set, weights_.product(origin.weight, start.weight)});
    }
    return sets_.gather(tops_, context);
  });
  return {whole.set, weights_.product(whole.weight, stacks.weight)};
}

bool Recognizer::can_start(const Top& top, SymbolId rule) {
  const SymbolId awaited = tables_->items[top.item].next;
  return awaited != kAccept && climbs_.can_start_with(awaited, rule);
}

/// The stacks that the rule can start on. Without the others, an item keeps no trace of what it does not go back to.
Weighted Recognizer::part_for(StackSet set, SymbolId rule) {
  const IdRange<> tops = sets_.tops_of(set);
  if (tops.size() == 1) return {set};
  budget_->charge(tops.size() / 4);
  part_.clear();
  for (const uint32_t index : tops) {
    if (can_start(sets_.top(index), rule)) part_.push_back(sets_.top(index));
  }
  return part_.size() == tops.size() ? Weighted{set} : sets_.number(part_, sets_.context_of(set));
}

void Recognizer::find_finished(StackSet set, SymbolId terminal, SymbolId next, std::vector<Finished>& found) {
  found.clear();
  std::vector<Arrival> arrivals{{set, terminal}};
  for (size_t index = 0; index < arrivals.size() && budget_->spend(1 + arrivals.size() / 8); ++index) {
    const Arrival arrival = arrivals[index];
    for (const uint32_t result : climb_of(arrival.set, arrival.symbol, next).finished) {
      found.push_back({climbs_.result(result).what, arrival.set});
    }
    for_each_outcome(
        arrival.set, arrival.symbol, next, [](const Top&, ItemId, uint64_t) {},
        [&](const Top& top, SymbolId rule, uint64_t) {
          const auto is_same = [&](const Arrival& known) { return known.set == top.below && known.symbol == rule; };
          if (std::ranges::none_of(arrivals, is_same)) arrivals.push_back({top.below, rule});
        },
        [](ItemId, uint64_t) {});
  }
}

ItemId Recognizer::accepting_item(StackSet set) const {
  // It has the highest number of all that a parse meets.
  const IdRange<> tops = sets_.tops_of(set);
  const ItemId last = tops.size() == 0 ? ItemId(kNone) : sets_.top(tops.limit - 1).item;
  return last != kNone && tables_->items[last].next == kAccept ? last : ItemId(kNone);
}

void Recognizer::add_expected(StackSet set, Bits terminals) {
  const uint32_t count = tables_->grammar->terminal_count();
  const Climbs::Awaited awaited = awaited_by(set);
  for_each_bit(climbs_.predicted(awaited).first(words_for(count)), [&](uint32_t symbol) {
    if (symbol < count) set_bit(terminals, symbol);
  });
  for (const uint32_t index : sets_.tops_of(set)) {
    const SymbolId symbol = tables_->items[sets_.top(index).item].next;
    if (symbol < count) set_bit(terminals, symbol);
  }
  clear_bit(terminals, kEndOfInput);
}

}  // namespace earley::inline parsing
