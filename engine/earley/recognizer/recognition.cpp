#include "engine/earley/recognizer/recognition.h"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

namespace earley::inline parsing {

Recognition::Recognition(const ParseTables& tables, Recognizer::Method method, const Forest& forest,
                         TokenSource& source, SymbolId start, StepBudget& budget, Pace& pace)
    : recognizer_(tables, method, budget),
      tokens_(&forest.tokens),
      start_(start),
      is_stream_(source.scanner() == nullptr),
      expected_(std::bit_ceil(words_for(tables.grammar->terminal_count()))) {
  if (is_stream_) {
    read_stream(source.end(), budget, pace);
  } else {
    read_scanner(source, budget, pace);
  }
  if (source.error()) ends_.clear();
}

void Recognition::read_stream(uint32_t last_position, StepBudget& budget, Pace& pace) {
  const Token* const tokens = tokens_->data();
  uint64_t factor = 1;
  Weighted now = recognizer_.first(start_, tokens[0].terminal);
  for (uint32_t position = 0;; ++position) {
    sets_.add(now.set);
    if (uint64_t product = 0; __builtin_mul_overflow(factor, now.weight, &product)) {
      factors_.push_back(std::exchange(factor, now.weight));
    } else {
      factor = product;
    }
    if (now.set == StackSets::kNoStack || position == last_position) break;
    budget.charge(1);
    pace.watch(budget, position);
    now = recognizer_.after(now.set, tokens[position].terminal, tokens[position + 1].terminal);
  }
  factors_.push_back(factor);
  if (now.set != StackSets::kNoStack) return ends_.push_back({last_position, last_position});
  // Terminals can share a column of look-ahead, so a wrong one may have left a set that is not empty.
  if (sets_.size() > 1 && !takes(sets_[sets_.size() - 2], tokens[sets_.size() - 2].terminal)) {
    sets_.truncate(sets_.size() - 1);
  }
}

void Recognition::read_scanner(TokenSource& source, StepBudget& budget, Pace& pace) {
  std::map<uint32_t, std::vector<Link>> ahead{{0, {}}};
  std::vector<Weighted> parts;
  for (; !ahead.empty() && !budget.exhausted() && !source.error(); ahead.erase(ahead.begin())) {
    const uint32_t position = ahead.begin()->first;
    parts.clear();
    if (sets_.empty()) parts.push_back(recognizer_.first(start_, kNone));
    for (const Link& link : ahead.begin()->second) {
      parts.push_back(recognizer_.after(sets_[link.from], terminal_of(link.token), kNone));
      links_.push_back(link);
    }
    const uint32_t stop = sets_.add(recognizer_.union_of(parts).set);
    positions_.push_back(position);
    link_limits_.push_back(static_cast<uint32_t>(links_.size()));
    expect_after(sets_[stop]);
    for (const uint32_t token : source.read(position, {expected_})) {
      budget.charge(2);
      if (terminal_of(token) == kEndOfInput) {
        if (recognizer_.accepting_item(sets_[stop]) != kNone) ends_.push_back({token, stop});
      } else if (has_bit(expected_, terminal_of(token))) {
        ahead[source.position_after(token)].push_back({token, stop});
      }
    }
    pace.watch(budget, position);
  }
}

void Recognition::expect_after(StackSet set) {
  std::ranges::fill(expected_, 0);
  recognizer_.add_expected(set, expected_);
}

bool Recognition::takes(StackSet set, SymbolId terminal) {
  if (terminal == kEndOfInput) return recognizer_.accepting_item(set) != kNone;
  expect_after(set);
  return has_bit(expected_, terminal);
}

Weighted Recognition::set_before(uint32_t stop, SymbolId next) {
  if (!is_stream_) return {sets_[stop]};
  return stop == 0 ? recognizer_.first(start_, next) : recognizer_.after(sets_[stop - 1], terminal_of(stop - 1), next);
}

std::vector<SymbolId> Recognition::expected_at_last_stop() {
  const uint32_t stop = sets_.size() - 1;
  std::vector<SymbolId> terminals{kEndOfInput};
  expect_after(set_before(stop, kNone).set);
  for_each_bit(expected_, [&](SymbolId terminal) { terminals.push_back(terminal); });
  std::erase_if(terminals, [&](SymbolId terminal) {
    return (terminal == kEndOfInput || recognizer_.tables().is_sensitive[terminal]) &&
           !takes(set_before(stop, terminal).set, terminal);
  });
  return terminals;
}

}  // namespace earley::inline parsing
