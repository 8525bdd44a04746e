#pragma once

#include <array>

#include "engine/ambiguity/candidate.h"
#include "engine/ambiguity/verdicts.h"
#include "engine/analysis/caveats.h"
#include "engine/analysis/text_parser.h"
#include "engine/base/step_budget.h"

namespace earley::inline ambiguity {

/// The only way to the verdict `ambiguous`. It parses each candidate as the user would, from its rule and with
/// precedence, and keeps those with two trees.
class Witnesses {
 public:
  explicit Witnesses(const Language& language);

  const std::vector<SymbolId>& banned() const { return banned_; }
  /// The rule that a helper stands in, or the rule itself. kNone for a helper that no sentence of a witness's length
  /// uses.
  SymbolId rule_around(SymbolId symbol) const {
    return rule_contexts_.tokens_around(symbol) > kMaxWitnessTokens ? SymbolId(kNone) : rule_contexts_.start_of(symbol);
  }
  /// By symbol. Each is Ambiguous or Unknown.
  const std::vector<RuleVerdict>& rules() const { return rules_; }

  /// Charges for the parser's tables for `rule`, the first time only. Returns whether the budget allows them.
  bool afford_tables(SymbolId rule, StepBudget& budget);

  /// Shrinks and explains the shortest candidate of each new source. Returns whether there was one.
  bool add_sources(const std::vector<Candidate>& candidates, StepBudget& budget);
  /// Passes witnesses on to the rules above, shortest first. Returns whether the budget reached them all.
  bool add_heirs(StepBudget& budget);
  /// The first entry that is ambiguous, with text for its witness.
  std::optional<RuleVerdict> grammar_verdict() const;

 private:
  struct Shown {
    Candidate candidate;
    std::array<Tree, 2> trees;
    /// What it rests on that we cannot run.
    std::string reservation;
  };

  /// Whether to parse it with yacc's precedence takes tables that are not there yet.
  bool lacks_tables_for(const Candidate& candidate) const;
  Parse parse_as_written(const Candidate& candidate, StepBudget& budget);
  /// Nothing if the budget does not allow the tables.
  std::optional<Parse> parse_tokens(const Candidate& candidate, StepBudget& budget);
  /// The parse, if it has several trees that can be trusted.
  std::optional<Parse> parse_if_ambiguous(const Candidate& candidate, StepBudget& budget);
  bool has_two_surviving_trees(const Candidate& candidate, StepBudget& budget);
  bool is_ambiguous(const Candidate& candidate, StepBudget& budget);
  std::optional<Shown> at_root(const Candidate& candidate, const Parse& parse) const;
  std::optional<Shown> find_source(const Candidate& candidate, StepBudget& budget);
  void shrink(Shown& shown, StepBudget& budget);
  std::vector<Candidate> simpler_than(const Shown& shown) const;
  std::vector<SymbolId> plainer_tokens(SymbolId symbol, SymbolId token) const;
  void add_source(Shown shown, StepBudget& budget);
  void add_sentence(SymbolId source, StepBudget& budget);
  void add_heir(const Candidate& candidate, SymbolId source);
  Witness spelled(const Candidate& candidate, StepBudget& budget) const;

  const Language& language_;
  const Grammar& grammar_;
  TextParser parser_;
  /// Without yacc's precedence.
  std::optional<Parser> plain_parser_;
  Reservations reservations_;
  std::vector<SymbolId> banned_;
  SymbolId identifier_;
  ShortestSentences shortest_;
  ShortestContexts rule_contexts_;
  ShortestContexts entry_contexts_;
  std::vector<bool> has_tables_;
  std::vector<RuleVerdict> rules_;
  std::optional<bool> is_refused_;
};

}  // namespace earley::inline ambiguity
