#pragma once

#include <unordered_map>
#include <unordered_set>

#include "engine/ambiguity/flaws/sightings.h"

namespace earley::inline ambiguity {

/// The only way to the verdict `ambiguous`. It keeps the candidates that have two trees, one for each flaw.
class Witnesses {
 public:
  explicit Witnesses(const Language& language);

  WitnessParser& parser() { return parser_; }
  const std::vector<SymbolId>& banned() const { return parser_.banned(); }
  /// The rule that a helper stands in, or the rule itself. kNone for a helper that no sentence of a witness's length
  /// uses.
  SymbolId rule_around(SymbolId symbol) const {
    return rule_contexts_.tokens_around(symbol) > kMaxWitnessTokens ? SymbolId(kNone) : rule_contexts_.start_of(symbol);
  }
  /// By symbol. Each is Ambiguous or Unknown.
  const std::vector<RuleVerdict>& rules() const { return rules_; }
  /// In the order found.
  const std::vector<Flaw>& flaws() const { return flaws_; }

  /// Tries the candidates of rules that are no sources yet, shortest first, since verdicts hang on them. The others
  /// wait. Returns whether there was a new source.
  bool add_sources(const std::vector<Candidate>& candidates, StepBudget& budget);
  /// Tries those that wait, the freshest first.
  void add_more_flaws(StepBudget& budget);
  bool has_waiting() const { return !waiting_.empty(); }
  /// Passes witnesses on to the rules above, shortest first. Returns whether the budget reached them all.
  bool add_heirs(StepBudget& budget);

  /// The first entry that is ambiguous, with text for its witness.
  std::optional<RuleVerdict> grammar_verdict() const;

 private:
  void try_candidate(const Candidate& candidate, StepBudget& budget);
  void add_flaw(Sighting sighting, StepBudget& budget);
  void add_heir(const Candidate& candidate, SymbolId source);

  const Language& language_;
  const Grammar& grammar_;
  WitnessParser parser_;
  Sightings sightings_;
  ShortestContexts rule_contexts_;
  ShortestContexts entry_contexts_;
  std::vector<RuleVerdict> rules_;
  std::vector<Flaw> flaws_;
  std::unordered_map<uint64_t, size_t> flaw_numbers_;
  /// The ids of sightings before they were shrunk.
  std::unordered_set<uint64_t> seen_;
  std::vector<Candidate> waiting_;
  size_t source_count_ = 0;
  std::optional<bool> is_refused_;
};

}  // namespace earley::inline ambiguity
