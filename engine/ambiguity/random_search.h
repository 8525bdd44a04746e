// Derives a random sentence from each production in turn, parses it from that production's symbol, and takes every
// fork in the chart, on the whole parse or not. Sentences start short and grow with each pass.
#pragma once

#include "engine/ambiguity/candidate.h"
#include "engine/analysis/language.h"
#include "engine/base/step_budget.h"
#include "engine/grammar/random_sentences.h"

namespace earley::inline ambiguity {

class RandomSearch {
 public:
  /// No sentence has a `banned` terminal.
  RandomSearch(std::shared_ptr<const ParsingGrammar> parsing, std::span<const SymbolId> banned);

  /// Goes on from where it was, with the symbols of the grammar as written that are `wanted`. Returns the few shortest
  /// candidates of each.
  std::vector<Candidate> advance(const std::vector<bool>& wanted, StepBudget& budget);

  uint64_t sentence_count() const { return sentence_count_; }
  size_t longest_sentence() const { return longest_sentence_; }

 private:
  size_t random_length(uint64_t shortest);
  void try_production(ProductionId production, const std::vector<bool>& wanted, StepBudget& budget);
  void keep(const Fork& fork, std::span<const SymbolId> sentence);

  std::shared_ptr<const ParsingGrammar> parsing_;
  const Grammar& grammar_;
  RandomSentences sentences_;
  Parser parser_;
  std::mt19937_64 random_;
  /// Shuffled, so that a pass that the budget cuts short still covers the grammar evenly.
  std::vector<ProductionId> order_;
  size_t next_ = 0;
  uint32_t pass_ = 0;
  std::map<SymbolId, std::vector<Candidate>> found_;
  uint64_t sentence_count_ = 0;
  size_t longest_sentence_ = 0;
};

}  // namespace earley::inline ambiguity
