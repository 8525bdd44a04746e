#include "engine/generate/enumeration.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace earley::inline generate {
namespace {

constexpr uint64_t kNoSentence = ShortestSentences::kUnproductive;
constexpr uint64_t kStepsPerWaiter = 10;

uint64_t joined_length(uint64_t one, uint64_t other) {
  return one == kNoSentence || other == kNoSentence ? kNoSentence : std::min(one + other, ShortestSentences::kHuge);
}

template <typename Rests>
auto& rest_of(Rests& rests, SymbolId symbol) {
  return std::ranges::partition_point(rests, [&](const auto& rest) { return rest.symbol < symbol; })->tokens;
}

}  // namespace

ShortestFirst::ShortestFirst(const Grammar& grammar, SymbolId start, std::span<const SymbolId> banned, size_t longest)
    : sets_(grammar, start, CompleterKind::Leo),
      shortest_(sets_.grammar(), banned),
      after_dot_(sets_.grammar().item_count()),
      longest_(longest),
      length_(shortest_.length(start)) {
  for (ItemId item = sets_.grammar().item_count(); item-- > 0;) {
    const SymbolId next = sets_.grammar().after_dot(item);
    if (next != kNone) after_dot_[item] = joined_length(shortest_.length(next), after_dot_[item + 1]);
  }
}

std::optional<std::vector<SymbolId>> ShortestFirst::next(StepBudget& budget) {
  while (length_ <= longest_ && budget.spend(1)) {
    if (!frames_.empty()) {
      if (auto sentence = step(budget)) return sentence;
      continue;
    }
    enter({}, budget);
    if (length_ == 0) return std::vector<SymbolId>{};
  }
  return std::nullopt;
}

std::optional<std::vector<SymbolId>> ShortestFirst::step(StepBudget& budget) {
  Frame& frame = frames_.back();
  if (frame.next == frame.rests.size() || !sets_.grammar().is_terminal(frame.rests[frame.next].symbol)) {
    leave();
    return std::nullopt;
  }
  const Rest rest = frame.rests[frame.next++];
  if (rest.symbol == kEndOfInput) return std::nullopt;
  const uint64_t least = joined_length(prefix_.size(), joined_length(shortest_.length(rest.symbol), rest.tokens));
  if (least > length_) {
    next_length_ = std::min(next_length_, least);
    return std::nullopt;
  }
  if (prefix_.size() + 1 == length_) {
    // The last token needs no set. Whether more can follow is left to the next round.
    next_length_ = length_ + 1;
    budget.spend(length_);
    std::vector<SymbolId> sentence = prefix_;
    sentence.push_back(rest.symbol);
    return sentence;
  }
  const EarleySets::Scan scan{sets_.set_count() - 1, rest.symbol};
  prefix_.push_back(rest.symbol);
  enter({&scan, 1}, budget);
  return std::nullopt;
}

void ShortestFirst::leave() {
  frames_.pop_back();
  sets_.remove_last_set();
  if (frames_.empty()) {
    length_ = std::exchange(next_length_, kNoSentence);
  } else {
    prefix_.pop_back();
  }
}

/// Items from earlier sets give each symbol's rest directly. Predictions pass it on, by Dijkstra's method.
void ShortestFirst::enter(std::span<const EarleySets::Scan> scans, StepBudget& budget) {
  const Grammar& grammar = sets_.grammar();
  const uint32_t set = sets_.set_count();
  sets_.add_set(scans, EarleySets::Place::AtEnd, budget);
  std::vector<Rest>& rests = frames_.emplace_back().rests;
  if (!budget.spend(sets_.waiters(set).size() * kStepsPerWaiter)) return;
  for (const EarleySets::Waiter waiter : sets_.waiters(set)) {
    if (rests.empty() || rests.back().symbol != waiter.symbol) rests.push_back({waiter.symbol, kNoSentence});
  }

  using Entry = std::pair<uint64_t, SymbolId>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  const auto offer = [&](ItemId item, uint64_t rest_of_lhs) {
    const SymbolId symbol = grammar.after_dot(item);
    const uint64_t offered = joined_length(after_dot_[item + 1], rest_of_lhs);
    uint64_t& known = rest_of(rests, symbol);
    if (offered >= known) return;
    known = offered;
    if (!grammar.is_terminal(symbol)) queue.emplace(offered, symbol);
  };
  for (const EarleySets::Waiter waiter : sets_.waiters(set)) {
    const ChartItem& item = sets_.item(waiter.item);
    if (item.operation == ChartItem::Operation::Start) {
      offer(item.item, 0);
    } else if (item.origin < set) {
      offer(item.item, rest_of(frames_[item.origin].rests, sets_.lhs(item)));
    }
  }
  while (!queue.empty()) {
    const auto [tokens, symbol] = queue.top();
    queue.pop();
    if (tokens != rest_of(rests, symbol)) continue;
    for (const ProductionId id : grammar.productions_of(symbol)) {
      for (ItemId item = grammar.production(id).first_item; grammar.after_dot(item) != kNone; ++item) {
        offer(item, tokens);
        if (shortest_.length(grammar.after_dot(item)) != 0) break;
      }
    }
  }
}

}  // namespace earley::inline generate
