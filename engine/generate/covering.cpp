// Sentences that use given productions. What a sentence covers is read from the forest of its text, since precedence
// and the lexer may leave it other trees than the one that it was derived by.
#include <algorithm>

#include "engine/earley/forest_layers.h"
#include "engine/generate/sentences.h"
#include "engine/grammar/contexts.h"
#include "engine/grammar/random_sentences.h"

namespace earley::inline generate {
namespace {

/// How much longer than it must be a sentence may get, to cover more at once.
constexpr uint64_t kSpareCoveringTokens = 16;
constexpr int kRandomCoveringTries = 30;

struct Covering {
  Sentence sentence;
  /// Sorted.
  std::vector<ProductionId> productions;
};

std::vector<ProductionId> written_productions_in(const Forest& forest) {
  std::vector<ProductionId> used;
  for (const NodeId node : bottom_up(forest).nodes) {
    for_each_packing(forest, node, [&](NodeId packing) {
      if (const ProductionId id = finished_production(forest, packing); id != kNone) used.push_back(id);
    });
  }
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  return used;
}

class CoverSearch {
 public:
  CoverSearch(const Language& language, const GenerateOptions& options)
      : budget_(kMaxGenerateSteps, options.stop),
        judge_(language, options.start, budget_),
        grammar_(language.grammar()),
        // An alternative with a token that no text makes is to be named, so such tokens are not banned.
        deriver_(grammar_, implicit_terminals(judge_.language().syntax(), grammar_)),
        contexts_(grammar_, deriver_.shortest(), judge_.start()),
        longest_(std::min(options.longest.value_or(kMaxSentenceTokens), kMaxSentenceTokens)),
        seed_(options.seed),
        random_(options.seed) {}

  const ShortestContexts& contexts() const { return contexts_; }
  /// As Generated::limit.
  std::string limit() const { return budget_.exhausted() ? generation_limit() : limit_; }

  /// With a text if one is found. `wanted` are productions to take along where there is room; it loses those tried.
  std::optional<Covering> find(ProductionId target, std::vector<bool>& wanted) {
    const uint64_t least = contexts_.length(target);
    if (least > kMaxSentenceTokens) limit_ = sentence_length_limit();
    if (least > longest_) return std::nullopt;
    const std::vector<SymbolId> form = contexts_.form_with(target);
    const uint64_t spare = std::min(kSpareCoveringTokens, longest_ - least);
    std::optional<Covering> without_text;
    for (int attempt = 0; attempt < kRandomCoveringTries && budget_.spend(form.size()); ++attempt) {
      std::optional<Covering> found = judge(
          attempt < 2 ? derive_greedily(form, attempt == 0 ? spare : 0, wanted) : derive_randomly(form, least + spare),
          target);
      if (found && found->sentence.text) return found;
      if (!without_text) without_text = std::move(found);
    }
    return without_text;
  }

 private:
  std::vector<SymbolId> derive_randomly(std::span<const SymbolId> form, size_t longest) {
    return deriver_.derive(form, longest, random_).value_or(std::vector<SymbolId>{});
  }

  /// Purdom's way: each rule takes a wanted production if one fits, and else its shortest.
  std::vector<SymbolId> derive_greedily(std::span<const SymbolId> form, uint64_t spare, std::vector<bool>& wanted) {
    const ShortestSentences& shortest = deriver_.shortest();
    std::vector<SymbolId> sentence;
    std::vector<SymbolId> pending(form.rbegin(), form.rend());
    while (!pending.empty()) {
      const SymbolId symbol = pending.back();
      pending.pop_back();
      if (grammar_.is_terminal(symbol)) {
        if (symbol != kEndOfInput) sentence.push_back(symbol);
        continue;
      }
      const ProductionId chosen = take_wanted(symbol, spare, wanted);
      if (chosen == kNone && shortest.length(symbol) == 0) continue;
      const auto rhs = grammar_.rhs(chosen == kNone ? shortest.production(symbol) : chosen);
      spare -= shortest.length(rhs) - shortest.length(symbol);
      pending.insert(pending.end(), rhs.rbegin(), rhs.rend());
    }
    return sentence;
  }

  ProductionId take_wanted(SymbolId symbol, uint64_t spare, std::vector<bool>& wanted) {
    const ShortestSentences& shortest = deriver_.shortest();
    for (const ProductionId id : grammar_.productions_of(symbol)) {
      budget_.spend(1);
      if (!wanted[id] || shortest.length(grammar_.rhs(id)) > shortest.length(symbol) + spare) continue;
      wanted[id] = false;
      return id;
    }
    return kNone;
  }

  std::optional<Covering> judge(std::vector<SymbolId> terminals, ProductionId target) {
    std::optional<std::string> text = judge_.spell(terminals, seed_);
    const Parse parse = text ? judge_.parse(*text) : judge_.parse(terminals);
    if (!parse.accepted()) return std::nullopt;
    std::vector<ProductionId> productions = written_productions_in(parse.forest);
    if (!std::ranges::binary_search(productions, target)) return std::nullopt;
    return Covering{{std::move(terminals), std::move(text)}, std::move(productions)};
  }

  StepBudget budget_;
  SentenceJudge judge_;
  const Grammar& grammar_;
  RandomSentences deriver_;
  ShortestContexts contexts_;
  size_t longest_;
  uint64_t seed_;
  std::mt19937_64 random_;
  std::string limit_;
};

/// The deepest come first: the way down to them covers many of the others.
std::vector<ProductionId> covering_targets(const Grammar& grammar, const ShortestContexts& contexts) {
  std::vector<ProductionId> targets;
  for (const ProductionId id : grammar.productions()) {
    if (contexts.length(id) != ShortestSentences::kUnproductive) targets.push_back(id);
  }
  std::ranges::stable_sort(targets, std::greater<>(), [&](ProductionId id) { return contexts.depth(id); });
  return targets;
}

/// `uses` counts, by production, the sentences that cover it.
std::vector<Sentence> without_redundant(std::vector<Covering> found, std::vector<uint32_t> uses) {
  std::ranges::stable_sort(found, {}, [](const Covering& covering) { return covering.sentence.terminals.size(); });
  std::vector<Sentence> kept;
  for (Covering& covering : found) {
    if (std::ranges::any_of(covering.productions, [&](ProductionId id) { return uses[id] == 1; })) {
      kept.push_back(std::move(covering.sentence));
    } else {
      for (const ProductionId id : covering.productions) --uses[id];
    }
  }
  return kept;
}

}  // namespace

Generated covering_sentences(const Language& language, const GenerateOptions& options) {
  const Grammar& grammar = language.grammar();
  CoverSearch search(language, options);
  Generated generated;
  std::vector<Covering> found;
  std::vector<uint32_t> uses(grammar.production_count());
  std::vector<bool> wanted(grammar.production_count(), true);
  const std::vector<ProductionId> targets = covering_targets(grammar, search.contexts());
  for (const ProductionId target : targets) {
    if (uses[target] > 0) continue;
    wanted[target] = false;
    std::optional<Covering> covering = search.find(target, wanted);
    if (!covering) continue;
    if (!covering->sentence.text) {
      ++generated.unspellable;
      continue;
    }
    for (const ProductionId id : covering->productions) {
      ++uses[id];
      wanted[id] = false;
    }
    found.push_back(std::move(*covering));
  }
  for (const ProductionId id : targets) {
    if (uses[id] == 0 && !grammar.symbol(grammar.production(id).lhs).is_helper()) generated.uncovered.push_back(id);
  }
  std::ranges::sort(generated.uncovered);
  generated.sentences = without_redundant(std::move(found), std::move(uses));
  generated.limit = search.limit();
  return generated;
}

std::optional<Sentence> sentence_covering(const Language& language, RuleId rule, uint32_t alternative, SymbolId start) {
  const Grammar& grammar = language.grammar();
  CoverSearch search(language, {.start = start});
  // A template's alternative has a production in each instance.
  ProductionId target = kNone;
  for (const ProductionId id : grammar.productions()) {
    const Symbol& lhs = grammar.symbol(grammar.production(id).lhs);
    if (lhs.is_helper() || lhs.rule != rule || grammar.production(id).alternative != alternative) continue;
    if (target == kNone || search.contexts().length(id) < search.contexts().length(target)) target = id;
  }
  if (target == kNone) return std::nullopt;
  std::vector<bool> none_wanted(grammar.production_count());
  std::optional<Covering> covering = search.find(target, none_wanted);
  if (!covering) return std::nullopt;
  return std::move(covering->sentence);
}

}  // namespace earley::inline generate
