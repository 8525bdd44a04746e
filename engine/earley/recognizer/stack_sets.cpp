#include "engine/earley/recognizer/stack_sets.h"

#include <algorithm>
#include <numeric>

namespace earley::inline parsing {

namespace {

// What each keeps, in forest nodes.
constexpr uint64_t kStepsPerSet = 2;
constexpr uint64_t kStepsPerUnion = 4;

}  // namespace

StackSets::StackSets(Weights& weights, StepBudget& budget) : weights_(&weights), budget_(&budget) {
  // kNoStack and kBottom. No other set is without tops, so nothing finds them in the index.
  for (const uint64_t hash : {0, 1}) {
    index_.add(hash, [](uint32_t) { return false; });
    sets_.add({{}, EmptyForest::kPlain});
  }
}

void StackSets::spread(Weighted stacks, std::vector<Top>& tops) {
  for (const uint32_t index : tops_of(stacks.set)) {
    tops.push_back({tops_[index].item, tops_[index].below, weights_->product(tops_[index].weight, stacks.weight)});
  }
}

Weighted StackSets::number(std::span<Top> tops, EmptyForest::Context context) {
  if (tops.empty()) return {kNoStack};
  budget_->charge(tops.size());
  uint64_t factor = tops[0].weight;
  for (size_t index = 1; index < tops.size() && factor > 1; ++index) factor = std::gcd(factor, tops[index].weight);
  uint64_t hash = context;
  for (Top& top : tops) {
    if (factor > 1) top.weight /= factor;
    hash = mix_hash(hash + top.weight, word_of(top.item, top.below));
  }
  const auto [set, is_new] = index_.add(hash, [&](uint32_t known) {
    const IdRange<> own = sets_[known].tops;
    return sets_[known].context == context && own.size() == tops.size() &&
           std::equal(tops.begin(), tops.end(), &tops_[own.first]);
  });
  if (is_new) {
    budget_->charge(kStepsPerSet);
    const uint32_t first = tops_.size();
    for (const Top& top : tops) tops_.add(top);
    sets_.add({{first, tops_.size()}, context});
  }
  return {set, factor};
}

template <typename Unite>
void StackSets::merge_equal_items(std::vector<Top>& tops, Unite&& unite) {
  if (tops.size() < 2) return;
  budget_->charge(tops.size());
  std::sort(tops.begin(), tops.end(), [&](const Top& one, const Top& other) {
    if (one.item != other.item) return one.item < other.item;
    return word_of(context_of(one.below), one.below) < word_of(context_of(other.below), other.below);
  });
  size_t last = 0;
  for (const Top& top : std::span(tops).subspan(1)) {
    if (top.item != tops[last].item || context_of(top.below) != context_of(tops[last].below)) {
      tops[++last] = top;
      continue;
    }
    const Weighted united = unite({tops[last].below, tops[last].weight}, {top.below, top.weight});
    tops[last] = {top.item, united.set, united.weight};
  }
  tops.resize(last + 1);
}

Weighted StackSets::gather(std::vector<Top>& tops, EmptyForest::Context context) {
  merge_equal_items(tops, [&](Weighted one, Weighted other) {
    if (const std::optional<Weighted> known = known_union(one, other)) return *known;
    work_out_unions();
    return known_union(one, other).value_or(one);
  });
  return number(tops, context);
}

/// What it does not know, it adds to `pending_`.
std::optional<Weighted> StackSets::known_union(Weighted one, Weighted other) {
  if (one.set == other.set) return Weighted{one.set, weights_->sum(one.weight, other.weight)};
  if (other.set < one.set) std::swap(one, other);
  const uint64_t factor = std::gcd(one.weight, other.weight);
  const Pair pair{{one.set, one.weight / factor}, {other.set, other.weight / factor}};
  if (const Weighted* known = unions_.find(pair.key())) {
    return Weighted{known->set, weights_->product(known->weight, factor)};
  }
  pending_.push_back(pair);
  return std::nullopt;
}

/// A union needs those of the sets below. It is tried again once they are known.
void StackSets::work_out_unions() {
  while (!pending_.empty() && budget_->spend(kStepsPerUnion)) {
    const Pair pair = pending_.back();
    const size_t depth = pending_.size();
    if (unions_.find(pair.key()) == nullptr) {
      both_.clear();
      spread(pair.one, both_);
      spread(pair.other, both_);
      merge_equal_items(both_, [&](Weighted one, Weighted other) { return known_union(one, other).value_or(one); });
      if (pending_.size() > depth) continue;
      unions_.add(pair.key(), number(both_, context_of(pair.one.set)));
    }
    pending_.pop_back();
  }
}

}  // namespace earley::inline parsing
