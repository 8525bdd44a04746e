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
constexpr uint64_t kStepsPerLook = 25;
/// The further sentences that each of a new shape's two productions gets.
constexpr size_t kTriesOfPromising = 6;
/// A fork off the whole parse may be no ambiguity, so a look gets a second chance.
constexpr uint32_t kOffersPerLook = 2;
/// In staleness: a second look of one shape waits for this many new shapes of one site.
constexpr uint32_t kStalenessOfKnownShape = 4;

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

Want RandomSearch::want_of(ProductionId production, const std::vector<Want>& wants) const {
  return wants[grammar_.symbol(grammar_.production(production).lhs).written];
}

std::vector<Candidate> RandomSearch::advance(const std::vector<Want>& wants, StepBudget& budget) {
  for (size_t skipped = 0; skipped < order_.size() && budget.spend(1); ++skipped) {
    if (want_of(order_[next_], wants) != Want::Nothing) {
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
  std::vector<Candidate> all;
  for (auto& [look, candidate] : std::exchange(found_, {})) all.push_back(std::move(candidate));
  return all;
}

size_t RandomSearch::random_length(uint64_t shortest) {
  const uint32_t doublings = random_below(random_, std::min(pass_, kMostDoublings) + 1);
  return shortest + random_below(random_, (std::min(shortest + 3, kMostSpareAtFirst) << doublings) + 1);
}

void RandomSearch::try_production(ProductionId production, const std::vector<Want>& wants, StepBudget& budget) {
  const auto rhs = grammar_.rhs(production);
  const uint64_t expansions = sentences_.steps();
  const auto sentence = sentences_.derive(rhs, random_length(sentences_.shortest().length(rhs)), random_);
  if (!sentence) return;
  ParseOptions options = parse_options_within(budget);
  options.step_limit = std::min(options.step_limit, kParserStepsPerSentence);
  options.first_leo_set = UINT32_MAX;
  const Parse parse = parser_.parse(TokenStream::of(*sentence), grammar_.production(production).lhs, options);
  const std::vector<ForkLook> forks = looks_of_forks(parse.forest);
  budget.spend(steps_of(parse) + kStepsPerExpansion * (sentences_.steps() - expansions) + kStepsPerLook * forks.size());
  ++sentence_count_;
  longest_sentence_ = std::max(longest_sentence_, sentence->size());
  for (const ForkLook& fork : forks) {
    const Want want = want_of(grammar_.production_of(fork.items[0]), wants);
    if (want != Want::Nothing) keep(fork, want, *sentence);
  }
}

void RandomSearch::keep(const ForkLook& fork, Want want, std::span<const SymbolId> sentence) {
  const auto kept = found_.find(fork.look);
  if (kept != found_.end() ? kept->second.tokens.size() <= fork.tokens.size()
                           : want == Want::MoreFlaws && offers_[fork.look] >= kOffersPerLook) {
    return;
  }
  const ProductionId production = grammar_.production_of(fork.items[0]);
  const auto tokens = sentence.subspan(fork.tokens.begin, fork.tokens.size());
  Candidate candidate{grammar_.symbol(grammar_.production(production).lhs).written, {tokens.begin(), tokens.end()}};
  const auto rest = grammar_.rhs(production).subspan(grammar_.dot_of(fork.items[0]));
  if (!append_shortest(sentences_.shortest(), rest, candidate.tokens)) return;
  if (kept != found_.end()) {
    if (candidate < kept->second) kept->second.tokens = std::move(candidate.tokens);
    return;
  }
  const uint32_t of_shape = offers_[fork.shape]++;
  const uint32_t of_look = offers_[fork.look]++;
  candidate.staleness = of_shape == 0 ? offers_[fork.site]++ : kStalenessOfKnownShape * of_shape * (1 + of_look);
  found_.emplace(fork.look, std::move(candidate));
  if (of_shape > 0) return;
  for (size_t count = 0; count < kTriesOfPromising; ++count) {
    for (const ItemId item : fork.items) {
      if (sentences_.shortest().length(grammar_.rhs(grammar_.production_of(item))) <= kMaxWitnessTokens)
        promising_.push_back(grammar_.production_of(item));
    }
  }
}

}  // namespace earley::inline ambiguity
