#include "engine/generate/sentences.h"

#include <fmt/format.h>

#include "engine/analysis/token_warnings.h"
#include "engine/base/sequence_set.h"
#include "engine/generate/enumeration.h"
#include "engine/grammar/random_sentences.h"

namespace earley::inline generate {
namespace {

constexpr uint64_t kStepsPerJudgedParse = 200;
constexpr uint64_t kStepsPerJudgedUnit = 20;
constexpr uint64_t kStepsPerJudgedSpelling = 200;
constexpr size_t kDefaultSpareTokens = 20;
/// After so many known sentences in a row, one may come again.
constexpr size_t kTriesForNewSentence = 20;
/// After so many in a row that do not parse or have no text, no more are tried.
constexpr size_t kMaxFailedSentences = 2'000;

/// Returns whether it was fit to add.
bool add_if_fit(SentenceJudge& judge, std::vector<SymbolId> terminals, uint64_t seed, Generated& generated) {
  if (!judge.parse(terminals).accepted()) return false;
  std::optional<std::string> text = judge.spell(terminals, seed);
  if (!text) {
    ++generated.unspellable;
    return false;
  }
  generated.sentences.push_back({std::move(terminals), std::move(text)});
  return true;
}

}  // namespace

SentenceJudge::SentenceJudge(const Language& language, SymbolId start, StepBudget& budget)
    : language_(&language),
      budget_(&budget),
      parser_(language),
      options_{.start = start == kNone ? language.grammar().start : start,
               .parse = {.stop = budget.stop(), .explain_rejection = false}} {}

std::vector<SymbolId> SentenceJudge::banned() const { return unusable_terminals(*language_); }

Parse SentenceJudge::parse(std::span<const SymbolId> terminals) {
  return charged(parser_.parse_tokens(terminals, options_), terminals.size());
}

Parse SentenceJudge::parse(std::string_view text) { return charged(parser_.parse(text, options_), text.size()); }

Parse SentenceJudge::charged(Parse parse, size_t length) {
  budget_->spend(kStepsPerJudgedParse + length * kStepsPerJudgedUnit + parse.steps * 2);
  return parse;
}

std::optional<std::string> SentenceJudge::spell(std::span<const SymbolId> terminals, uint64_t seed) {
  budget_->spend((terminals.size() + 1) * kStepsPerJudgedSpelling);
  std::optional<std::string> text = language_->lexer().spell(terminals, start(), seed);
  return text && parse(*text).accepted() ? text : std::nullopt;
}

std::string sentence_length_limit() { return fmt::format("Sentences have at most {} tokens.", kMaxSentenceTokens); }
std::string generation_limit() { return fmt::format("Generation takes at most {} steps.", kMaxGenerateSteps); }

Generated random_sentences(const Language& language, const GenerateOptions& options) {
  StepBudget budget(kMaxGenerateSteps, options.stop);
  SentenceJudge judge(language, options.start, budget);
  RandomSentences deriver(judge.grammar(), judge.banned());
  const uint64_t least = deriver.shortest().length(judge.start());
  if (least == ShortestSentences::kUnproductive) return {};
  if (least > kMaxSentenceTokens) return {.limit = sentence_length_limit()};
  const size_t longest = std::min(options.longest.value_or(least + kDefaultSpareTokens), kMaxSentenceTokens);
  if (least > longest) return {};

  Generated generated;
  std::mt19937_64 random(options.seed);
  SequenceSet seen;
  for (size_t repeats = 0, failures = 0; generated.sentences.size() < options.count;) {
    if (failures == kMaxFailedSentences) return generated;
    const uint64_t steps_before = deriver.steps();
    std::optional<std::vector<SymbolId>> terminals = deriver.derive(judge.start(), longest, random);
    if (!terminals || !budget.spend(3 * (deriver.steps() - steps_before))) {
      generated.limit = generation_limit();
      break;
    }
    if (!seen.add(*terminals).is_new && ++repeats < kTriesForNewSentence) continue;
    repeats = 0;
    failures = add_if_fit(judge, std::move(*terminals), random(), generated) ? 0 : failures + 1;
  }
  return generated;
}

Generated shortest_sentences(const Language& language, const GenerateOptions& options) {
  StepBudget budget(kMaxGenerateSteps, options.stop);
  SentenceJudge judge(language, options.start, budget);
  const size_t longest = std::min(options.longest.value_or(kMaxSentenceTokens), kMaxSentenceTokens);
  ShortestFirst walk(judge.grammar(), judge.start(), judge.banned(), longest);
  Generated generated;
  while (generated.sentences.size() < options.count) {
    std::optional<std::vector<SymbolId>> terminals = walk.next(budget);
    if (terminals) {
      add_if_fit(judge, std::move(*terminals), options.seed, generated);
      continue;
    }
    if (budget.exhausted()) {
      generated.limit = generation_limit();
    } else if (!walk.is_finished() && longest != options.longest) {
      generated.limit = sentence_length_limit();
    }
    break;
  }
  return generated;
}

}  // namespace earley::inline generate
