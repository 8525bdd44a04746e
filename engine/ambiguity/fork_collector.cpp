#include "engine/ambiguity/fork_collector.h"

#include <algorithm>
#include <utility>

#include "engine/ambiguity/trial_parse.h"

namespace earley::inline ambiguity {

namespace {

/// A sentence that takes longer than this is densely ambiguous, and has shown its forks by then.
constexpr uint64_t kParserStepsPerSentence = 30'000;
constexpr uint64_t kStepsPerLook = 25;
/// A fork off the whole parse may be no ambiguity, so a look gets a second chance.
constexpr uint32_t kOffersPerLook = 2;
/// In staleness: a second look of one shape waits for this many new shapes of one site.
constexpr uint32_t kStalenessOfKnownShape = 4;

}  // namespace

std::vector<ProductionId> ForkCollector::try_sentence(ProductionId production, std::span<const SymbolId> sentence,
                                                      const Wants& wants, StepBudget& budget) {
  ParseOptions options = parse_options_within(budget);
  options.step_limit = std::min(options.step_limit, kParserStepsPerSentence);
  options.first_leo_set = UINT32_MAX;
  const Parse parse = parser_.parse(TokenStream::of(sentence), grammar_.production(production).lhs, options);
  const std::vector<ForkLook> forks = looks_of_forks(parse.forest);
  budget.spend(steps_of(parse) + kStepsPerLook * forks.size());
  std::vector<ProductionId> competing;
  for (const ForkLook& fork : forks) {
    const Want want = want_of(grammar_.production_of(fork.items[0]), wants);
    if (want == Want::Nothing || !keep(fork, want, sentence)) continue;
    for (const ItemId item : fork.items) competing.push_back(grammar_.production_of(item));
  }
  return competing;
}

std::vector<Candidate> ForkCollector::take_candidates() {
  std::vector<Candidate> all;
  for (auto& [look, candidate] : std::exchange(found_, {})) all.push_back(std::move(candidate));
  return all;
}

bool ForkCollector::keep(const ForkLook& fork, Want want, std::span<const SymbolId> sentence) {
  const auto kept = found_.find(fork.look);
  if (kept != found_.end() ? kept->second.tokens.size() <= fork.tokens.size()
                           : want == Want::MoreFlaws && offers_[fork.look] >= kOffersPerLook) {
    return false;
  }
  const ProductionId production = grammar_.production_of(fork.items[0]);
  const auto tokens = sentence.subspan(fork.tokens.begin, fork.tokens.size());
  Candidate candidate{grammar_.symbol(grammar_.production(production).lhs).written, {tokens.begin(), tokens.end()}};
  const auto rest = grammar_.rhs(production).subspan(grammar_.dot_of(fork.items[0]));
  if (!append_shortest(shortest_, rest, candidate.tokens)) return false;
  if (kept != found_.end()) {
    if (candidate < kept->second) kept->second.tokens = std::move(candidate.tokens);
    return false;
  }
  const uint32_t of_shape = offers_[fork.shape]++;
  const uint32_t of_look = offers_[fork.look]++;
  candidate.staleness = of_shape == 0 ? offers_[fork.site]++ : kStalenessOfKnownShape * of_shape * (1 + of_look);
  found_.emplace(fork.look, std::move(candidate));
  return of_shape == 0;
}

}  // namespace earley::inline ambiguity
