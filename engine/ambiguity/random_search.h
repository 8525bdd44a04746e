// Derives a random sentence from each production in turn. Sentences start short and grow with each pass. The
// productions that compete in a new way are tried more often.
#pragma once

#include <deque>

#include "engine/ambiguity/fork_collector.h"
#include "engine/grammar/random_sentences.h"

namespace earley::inline ambiguity {

class RandomSearch {
 public:
  /// No sentence has a `banned` terminal.
  RandomSearch(std::shared_ptr<const ParsingGrammar> parsing, std::span<const SymbolId> banned);

  const ParsingGrammar& parsing() const { return *parsing_; }
  const ShortestSentences& shortest() const { return sentences_.shortest(); }
  /// Goes on from where it was.
  std::vector<Candidate> advance(const Wants& wants, StepBudget& budget);

  uint64_t sentence_count() const { return sentence_count_; }
  size_t longest_sentence() const { return longest_sentence_; }

 private:
  size_t random_length(uint64_t shortest);
  void try_production(ProductionId production, const Wants& wants, StepBudget& budget);

  std::shared_ptr<const ParsingGrammar> parsing_;
  const Grammar& grammar_;
  RandomSentences sentences_;
  ForkCollector collector_;
  std::mt19937_64 random_;
  /// Shuffled, so that a pass that the budget cuts short still covers the grammar evenly.
  std::vector<ProductionId> order_;
  size_t next_ = 0;
  uint32_t pass_ = 0;
  /// They take turns with those of the pass.
  std::deque<ProductionId> promising_;
  uint64_t sentence_count_ = 0;
  size_t longest_sentence_ = 0;
};

}  // namespace earley::inline ambiguity
