// Derives a random sentence from each production in turn, parses it from that production's symbol, and takes every
// fork in the chart, on the whole parse or not. Sentences start short and grow with each pass.
//
// A rule's commonest flaw shows in nearly every sentence, and must not crowd out the rare ones. So each fork gets a
// cheap hash of its look, and only new looks are offered. The productions around a new look are then tried more often.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "engine/ambiguity/candidate.h"
#include "engine/ambiguity/fork_looks.h"
#include "engine/analysis/language.h"
#include "engine/base/step_budget.h"
#include "engine/grammar/random_sentences.h"

namespace earley::inline ambiguity {

/// What is still to be learnt of a symbol.
enum class Want : uint8_t { Nothing, MoreFlaws, FirstWitness };

class RandomSearch {
 public:
  /// No sentence has a `banned` terminal.
  RandomSearch(std::shared_ptr<const ParsingGrammar> parsing, std::span<const SymbolId> banned);

  /// Goes on from where it was. `wants` is by symbol of the grammar as written.
  std::vector<Candidate> advance(const std::vector<Want>& wants, StepBudget& budget);

  uint64_t sentence_count() const { return sentence_count_; }
  size_t longest_sentence() const { return longest_sentence_; }

 private:
  Want want_of(ProductionId production, const std::vector<Want>& wants) const;
  size_t random_length(uint64_t shortest);
  void try_production(ProductionId production, const std::vector<Want>& wants, StepBudget& budget);
  void keep(const ForkLook& fork, Want want, std::span<const SymbolId> sentence);

  std::shared_ptr<const ParsingGrammar> parsing_;
  const Grammar& grammar_;
  RandomSentences sentences_;
  Parser parser_;
  std::mt19937_64 random_;
  /// Shuffled, so that a pass that the budget cuts short still covers the grammar evenly.
  std::vector<ProductionId> order_;
  size_t next_ = 0;
  uint32_t pass_ = 0;
  /// They take turns with those of the pass.
  std::deque<ProductionId> promising_;
  /// How many candidates each hash of a ForkLook has had.
  std::unordered_map<uint64_t, uint32_t> offers_;
  /// Of this round, by look.
  std::map<uint64_t, Candidate> found_;
  uint64_t sentence_count_ = 0;
  size_t longest_sentence_ = 0;
};

}  // namespace earley::inline ambiguity
