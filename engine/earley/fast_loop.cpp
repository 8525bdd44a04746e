#include "engine/earley/fast_loop.h"

namespace earley::inline parsing {
namespace {

/// A set with more entries is too ambiguous to be worth a state.
constexpr size_t kMostBaseEntries = 48;
/// Look-ahead is a superset, so empty rules could be reduced without end before a wrong token.
constexpr uint32_t kMostEmptyReductions = 256;

}  // namespace

std::optional<FastLoop::Handover> FastLoop::run(Chart& chart, Forest& forest, TokenSource& source, StepBudget& budget,
                                                SetId base, uint32_t token, uint32_t last_position) {
  const std::span<const Chart::Entry> entries = chart.entries(base);
  const LrStates::State state = entries.size() <= kMostBaseEntries ? states_.base_state(entries) : kNone;
  if (state == kNone) return std::nullopt;
  if (LrStates::kind_of(states_.action(state, forest.tokens[token].terminal)) != LrStates::kShift) return std::nullopt;
  stack_.truncate(0);
  stack_.add({state, {}, token});
  const uint32_t position = source.scanner() != nullptr ? parse_stretch<true>(forest, source, budget, last_position)
                                                        : parse_stretch<false>(forest, source, budget, last_position);
  return Handover{replay(chart, base), position};
}

/// Returns the position after the last token that it took.
template <bool Scanning>
uint32_t FastLoop::parse_stretch(Forest& forest, TokenSource& source, StepBudget& budget, uint32_t last_position) {
  const ItemInfo* const items = tables_->items.data();
  LrStates::State state = stack_.back().state;
  uint32_t token = stack_.back().next_token;
  SymbolId terminal = forest.tokens[token].terminal;
  uint32_t position = 0;
  uint32_t empty_reductions = 0;
  while (true) {
    const LrStates::Action action = states_.action(state, terminal);
    if (LrStates::kind_of(action) == LrStates::kShift) {
      state = LrStates::target_of(action);
      position = Scanning ? forest.tokens[token].span.end : token + 1;
      stack_.add({state, Child::of_token(token), Scanning ? kNone : position});
      if (position == last_position || budget.exhausted()) return position;
      if constexpr (Scanning) {
        const IdRange<> next = source.read(position, states_.expected_in(state));
        if (next.size() != 1 || source.error()) return position;
        stack_.back().next_token = next.first;
      }
      token = stack_.back().next_token;
      terminal = forest.tokens[token].terminal;
      empty_reductions = 0;
      continue;
    }
    if (LrStates::kind_of(action) != LrStates::kReduce) return position;

    const ItemId item = LrStates::target_of(action);
    const uint32_t length = items[item].dot;
    if (length >= stack_.size() || (length == 0 && ++empty_reductions > kMostEmptyReductions)) return position;
    const uint32_t first = stack_.size() - length;
    const LrStates::Action next = states_.action(stack_[first - 1].state, items[item].lhs);
    if (next == LrStates::kStop) return position;
    Child left;
    Child right;
    for (uint32_t index = 0; index < length; ++index) {
      left = forest.prefix(item - length + index, left, right);
      right = stack_[first + index].child;
    }
    state = LrStates::target_of(next);
    stack_.truncate(first);
    stack_.add({state, forest.add_node(item, left, right), token});
    budget.charge(length + 1);
  }
}

/// The chart steps over empty symbols by itself, so their frames are left out.
Arrival FastLoop::replay(Chart& chart, SetId base) {
  std::optional<Arrival> arrival;
  for (uint32_t index = 1; index < stack_.size(); ++index) {
    const uint32_t first_token = stack_[index - 1].next_token;
    if (stack_[index].next_token == first_token) continue;
    if (arrival) {
      base = chart.add_set({&*arrival, 1}, {{first_token, first_token + 1}, true}, first_token, Chart::Completion::Off);
    }
    arrival = {states_.symbol_of(stack_[index].state), base, stack_[index].child};
  }
  return *arrival;
}

}  // namespace earley::inline parsing
