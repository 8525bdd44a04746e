#include "engine/ambiguity/random_search.h"

#include <algorithm>
#include <utility>

#include "engine/ambiguity/trial_parse.h"

namespace earley::inline ambiguity {
namespace {

constexpr uint64_t kStepsPerExpansion = 4;
/// A sentence that takes longer than this is densely ambiguous, and has shown its forks by then.
constexpr uint64_t kParserStepsPerSentence = 30'000;
/// What a sentence may add to its production's shortest: about as much again at first, and then up to this many
/// doublings of that.
constexpr uint32_t kMostDoublings = 4;
constexpr uint64_t kMostSpareAtFirst = 10;
constexpr size_t kCandidatesPerSymbol = 4;

}  // namespace

RandomSearch::RandomSearch(std::shared_ptr<const ParsingGrammar> parsing, std::span<const SymbolId> banned)
    : parsing_(std::move(parsing)),
      grammar_(*parsing_->grammar),
      sentences_(grammar_, banned),
      parser_(parsing_->tables) {
  for (const ProductionId id : grammar_.productions()) {
    if (sentences_.shortest().length(grammar_.rhs(id)) > kMaxWitnessTokens) continue;
    order_.push_back(id);
    std::swap(order_.back(), order_[random_below(random_, order_.size())]);
  }
}

std::vector<Candidate> RandomSearch::advance(const std::vector<bool>& wanted, StepBudget& budget) {
  for (size_t skipped = 0; skipped < order_.size() && budget.spend(1); ++skipped) {
    const ProductionId production = order_[next_];
    if (wanted[grammar_.symbol(grammar_.production(production).lhs).written]) {
      try_production(production, wanted, budget);
      skipped = 0;
    }
    if (++next_ == order_.size()) {
      next_ = 0;
      ++pass_;
    }
  }
  std::vector<Candidate> all;
  for (auto& [symbol, candidates] : std::exchange(found_, {})) std::ranges::move(candidates, std::back_inserter(all));
  return all;
}

size_t RandomSearch::random_length(uint64_t shortest) {
  const uint32_t doublings = random_below(random_, std::min(pass_, kMostDoublings) + 1);
  return shortest + random_below(random_, (std::min(shortest + 3, kMostSpareAtFirst) << doublings) + 1);
}

void RandomSearch::try_production(ProductionId production, const std::vector<bool>& wanted, StepBudget& budget) {
  const auto rhs = grammar_.rhs(production);
  const uint64_t expansions = sentences_.steps();
  const auto sentence = *sentences_.derive(rhs, random_length(sentences_.shortest().length(rhs)), random_);
  ParseOptions options = parse_options_within(budget);
  options.step_limit = std::min(options.step_limit, kParserStepsPerSentence);
  options.record_forks = true;
  const Parse parse = parser_.parse(TokenStream::of(sentence), grammar_.production(production).lhs, options);
  budget.spend(steps_of(parse) + kStepsPerExpansion * (sentences_.steps() - expansions) + 2 * parse.forks.size());
  ++sentence_count_;
  longest_sentence_ = std::max(longest_sentence_, sentence.size());
  for (const Fork& fork : parse.forks) {
    if (wanted[grammar_.symbol(grammar_.production(grammar_.production_of(fork.item)).lhs).written]) {
      keep(fork, sentence);
    }
  }
}

void RandomSearch::keep(const Fork& fork, std::span<const SymbolId> sentence) {
  const ProductionId production = grammar_.production_of(fork.item);
  const auto rest = grammar_.rhs(production).subspan(grammar_.dot_of(fork.item));
  // A fork may reach over the end of the input.
  const auto end = sentence.begin() + std::min<ptrdiff_t>(fork.tokens.end, std::ssize(sentence));
  Candidate candidate{grammar_.symbol(grammar_.production(production).lhs).written};
  std::vector<Candidate>& kept = found_[candidate.symbol];
  if (kept.size() == kCandidatesPerSymbol && fork.tokens.size() > kept.back().tokens.size()) return;
  candidate.tokens.assign(sentence.begin() + std::min<ptrdiff_t>(fork.tokens.begin, end - sentence.begin()), end);
  if (!append_shortest(sentences_.shortest(), rest, candidate.tokens)) return;
  const auto place = std::lower_bound(kept.begin(), kept.end(), candidate);
  if (place != kept.end() && *place == candidate) return;
  kept.insert(place, std::move(candidate));
  if (kept.size() > kCandidatesPerSymbol) kept.pop_back();
}

}  // namespace earley::inline ambiguity
