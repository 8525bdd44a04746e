#include "engine/ambiguity/random_search.h"

#include <algorithm>
#include <utility>

namespace earley::inline ambiguity {
namespace {

constexpr uint64_t kStepsPerExpansion = 4;
/// What a sentence may add to its production's shortest: about as much again at first, and then up to this many
/// doublings of that.
constexpr uint32_t kMostDoublings = 4;
constexpr uint64_t kMostSpareAtFirst = 10;
/// The further sentences that each of a new shape's two productions gets.
constexpr size_t kTriesOfPromising = 6;

}  // namespace

RandomSearch::RandomSearch(std::shared_ptr<const ParsingGrammar> parsing, std::span<const SymbolId> banned)
    : parsing_(std::move(parsing)),
      grammar_(*parsing_->grammar),
      sentences_(grammar_, banned),
      collector_(*parsing_, sentences_.shortest()) {
  for (const ProductionId id : grammar_.productions()) {
    if (sentences_.shortest().length(grammar_.rhs(id)) > kMaxWitnessTokens) continue;
    order_.push_back(id);
    std::swap(order_.back(), order_[random_below(random_, order_.size())]);
  }
}

std::vector<Candidate> RandomSearch::advance(const Wants& wants, StepBudget& budget) {
  for (size_t skipped = 0; skipped < order_.size() && budget.spend(1); ++skipped) {
    if (collector_.want_of(order_[next_], wants) != Want::Nothing) {
      try_production(order_[next_], wants, budget);
      skipped = 0;
      if (!promising_.empty()) {
        try_production(promising_.front(), wants, budget);
        promising_.pop_front();
      }
    }
    if (++next_ == order_.size()) {
      next_ = 0;
      ++pass_;
    }
  }
  return collector_.take_candidates();
}

size_t RandomSearch::random_length(uint64_t shortest) {
  const uint32_t doublings = random_below(random_, std::min(pass_, kMostDoublings) + 1);
  return shortest + random_below(random_, (std::min(shortest + 3, kMostSpareAtFirst) << doublings) + 1);
}

void RandomSearch::try_production(ProductionId production, const Wants& wants, StepBudget& budget) {
  const auto rhs = grammar_.rhs(production);
  const uint64_t expansions = sentences_.steps();
  const auto sentence = sentences_.derive(rhs, random_length(sentences_.shortest().length(rhs)), random_);
  if (!sentence) return;
  budget.charge(kStepsPerExpansion * (sentences_.steps() - expansions));
  ++sentence_count_;
  longest_sentence_ = std::max(longest_sentence_, sentence->size());
  for (const ProductionId competing : collector_.try_sentence(production, *sentence, wants, budget)) {
    if (shortest().length(grammar_.rhs(competing)) <= kMaxWitnessTokens)
      promising_.insert(promising_.end(), kTriesOfPromising, competing);
  }
}

}  // namespace earley::inline ambiguity
