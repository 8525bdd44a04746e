// Sentences of a grammar that are fit to show: each is parsed first, with the grammar's lexer and precedence.
#pragma once

#include "engine/analysis/text_parser.h"
#include "engine/base/step_budget.h"

namespace earley::inline generate {

inline constexpr size_t kMaxSentenceTokens = 10'000;
inline constexpr size_t kMaxSentences = 1'000'000;
/// For one request: about ten seconds.
inline constexpr uint64_t kMaxGenerateSteps = 1'000'000'000;

struct Sentence {
  std::vector<SymbolId> terminals;
  /// Nothing if no text was found that lexes to them.
  std::optional<std::string> text;
};

/// Parses and spells the sentences of one rule, and charges the work to a budget. It refers to language and budget.
class SentenceJudge {
 public:
  /// `start` is kNone for the start symbol.
  SentenceJudge(const Language& language, SymbolId start, StepBudget& budget);

  const Language& language() const { return *language_; }
  const Grammar& grammar() const { return language_->grammar(); }
  SymbolId start() const { return options_.start; }
  /// The terminals that no sentence shown to a user has.
  std::vector<SymbolId> banned() const;

  Parse parse(std::span<const SymbolId> terminals);
  Parse parse(std::string_view text);
  /// Text that lexes to the terminals and parses, or nothing.
  std::optional<std::string> spell(std::span<const SymbolId> terminals, uint64_t seed);

 private:
  Parse charged(Parse parse, size_t length);

  const Language* language_;
  StepBudget* budget_;
  TextParser parser_;
  TextOptions options_;
};

struct GenerateOptions {
  /// kNone for the start symbol.
  SymbolId start = kNone;
  size_t count = 10;
  uint64_t seed = 0;
  /// In tokens. By default, random sentences are up to 20 longer than the shortest, and others have no bound.
  std::optional<size_t> longest;
  std::stop_token stop;
};

struct Generated {
  /// Each has a text.
  std::vector<Sentence> sentences;
  /// Those that were left out because no text lexes to them.
  size_t unspellable = 0;
  /// Why it stopped early, as a sentence. Empty where it did not.
  std::string limit;
  /// For a covering set: a production for each alternative that the start symbol can use and no sentence does.
  std::vector<ProductionId> uncovered;
};

/// They repeat only where new ones are hard to come by. The same seed gives the same sentences everywhere.
Generated random_sentences(const Language& language, const GenerateOptions& options);
/// Each once. There are fewer than `count` where the language has no more.
Generated shortest_sentences(const Language& language, const GenerateOptions& options);
/// Few sentences, shortest first, that together use every alternative, group and repetition. It ignores `count`.
Generated covering_sentences(const Language& language, const GenerateOptions& options);

/// A short sentence of `start` (kNone for the start symbol) with a tree that uses this alternative of the rule.
/// Nothing if `start` does not reach it, or if no such sentence is found.
std::optional<Sentence> sentence_covering(const Language& language, RuleId rule, uint32_t alternative,
                                          SymbolId start = kNone);

// For Generated::limit.
std::string sentence_length_limit();
std::string generation_limit();

}  // namespace earley::inline generate
