#pragma once

#include <functional>

#include "engine/ambiguity/flaws/identity.h"
#include "engine/ambiguity/witness_parser.h"

namespace earley::inline ambiguity {

/// A flaw, as one sentence shows it.
struct Sighting {
  Candidate candidate;
  /// They differ at the root.
  TreePair trees;
  FlawIdentity identity;
  /// What it rests on that we cannot run.
  std::string reservation;
};

/// Sees which flaws a sentence shows, and shrinks it to what one of them needs.
class Sightings {
 public:
  /// Refers to `parser`.
  explicit Sightings(WitnessParser& parser)
      : parser_(parser), grammar_(parser.language().grammar()), identifier_(parser.language()) {}

  FlawIdentifier& identifier() { return identifier_; }
  /// The flaws of the candidate's own rule; or if it shows none, those of the smallest parts of it.
  std::vector<Sighting> in(const Candidate& candidate, StepBudget& budget);
  /// It stops early at an id that `is_known`.
  void shrink(Sighting& sighting, const std::function<bool(uint64_t)>& is_known, StepBudget& budget);

 private:
  std::vector<Sighting> at_root(const Candidate& candidate, const Parse& parse, StepBudget& budget);
  std::vector<Candidate> simpler_than(const Sighting& shown) const;
  std::vector<SymbolId> plainer_tokens(SymbolId symbol, SymbolId token) const;

  WitnessParser& parser_;
  const Grammar& grammar_;
  FlawIdentifier identifier_;
};

}  // namespace earley::inline ambiguity
