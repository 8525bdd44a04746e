#pragma once

#include <map>
#include <unordered_map>

#include "engine/ambiguity/candidate.h"
#include "engine/ambiguity/fork_looks.h"
#include "engine/analysis/language.h"

namespace earley::inline ambiguity {

/// What is still to be learnt of a symbol.
enum class Want : uint8_t { Nothing, MoreFlaws, FirstWitness };
/// By symbol of the grammar as written.
using Wants = std::vector<Want>;

/// Parses trial sentences, and makes candidates of the forks in their charts, on the whole parse or not.
///
/// A rule's commonest flaw shows in nearly every sentence, and must not crowd out the rare ones. So each fork gets a
/// cheap hash of its look, and only new looks are offered.
class ForkCollector {
 public:
  /// Refers to both.
  ForkCollector(const ParsingGrammar& parsing, const ShortestSentences& shortest)
      : grammar_(*parsing.grammar), shortest_(shortest), parser_(parsing.tables) {}

  Want want_of(ProductionId production, const Wants& wants) const {
    return wants[grammar_.symbol(grammar_.production(production).lhs).written];
  }
  /// Parses it from the production's symbol. Returns the productions that compete in forks of a new shape.
  std::vector<ProductionId> try_sentence(ProductionId production, std::span<const SymbolId> sentence,
                                         const Wants& wants, StepBudget& budget);
  /// Those since the last call: the shortest of each look.
  std::vector<Candidate> take_candidates();

 private:
  /// Returns whether its shape is new.
  bool keep(const ForkLook& fork, Want want, std::span<const SymbolId> sentence);

  const Grammar& grammar_;
  const ShortestSentences& shortest_;
  Parser parser_;
  /// How many candidates each hash of a ForkLook has had.
  std::unordered_map<uint64_t, uint32_t> offers_;
  /// By look.
  std::map<uint64_t, Candidate> found_;
};

}  // namespace earley::inline ambiguity
