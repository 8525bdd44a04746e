#pragma once

#include <utility>

#include "engine/ambiguity/ledger.h"

namespace earley::inline ambiguity {

/// Aims the provers: at all that the entries reach, for the grammar's verdict, and at the parts below, for their
/// rules'. `forwards` and `backwards` share nothing that changes, so each may have a thread.
class Portfolio {
 public:
  /// Refers to `ledger`, which `backwards` does not change.
  explicit Portfolio(Ledger& ledger);

  /// LALR(1) on the entries.
  void first_try(StepBudget& budget);
  /// Goes on with the whole grammar, and tries those parts again that have no `hopeless` symbol.
  void forwards(const std::vector<bool>& hopeless, StepBudget& budget);
  /// Goes on with the whole grammar from right to left.
  Findings backwards(StepBudget& budget);
  /// Takes what `backwards` found, once both are back.
  void enter(Findings findings);
  std::vector<PairWalk::Lead> take_leads() { return std::exchange(leads_, {}); }

  bool has_backward_work() const;
  /// Whether the whole grammar's automaton was too large for every budget so far.
  bool lacks_tables() const { return forward_ && (as_written_ ? as_written_ : forward_)->lacks_tables(); }
  bool may_be_proved(const std::vector<bool>& hopeless) const;

 private:
  bool reaches_the_end(std::span<const SymbolId> roots) const;
  bool is_open_below(std::span<const SymbolId> roots) const;
  std::unique_ptr<PartProver> make_prover(std::vector<SymbolId> roots, View view) const;
  /// Returns whether every prover has finished with it.
  bool try_part(const std::vector<SymbolId>& roots, StepBudget& budget);
  void try_open_parts(const std::vector<bool>& hopeless, StepBudget& budget);

  Ledger& ledger_;
  const Grammar& grammar_;
  /// By symbol: whether it reaches a production that has the end of the input.
  std::vector<bool> reaches_end_;
  /// Only where the entries reach the end of the input.
  std::unique_ptr<PartProver> as_written_;
  std::unique_ptr<PartProver> forward_;
  std::unique_ptr<PartProver> backward_;
  /// By component: every prover has finished with it.
  std::vector<bool> is_given_up_;
  std::vector<PairWalk::Lead> leads_;
};

}  // namespace earley::inline ambiguity
