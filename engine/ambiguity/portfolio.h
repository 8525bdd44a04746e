#pragma once

#include "engine/ambiguity/ledger.h"

namespace earley {

/// Aims the provers: at all that the entries reach, for the grammar's verdict, and at the parts below, for their
/// rules'. `forwards` and `backwards` share nothing that changes, so each may have a thread.
class Portfolio {
 public:
  /// Refers to `ledger`, which only `forwards` and `first_try` touch.
  explicit Portfolio(Ledger& ledger);

  /// LALR(1) on the entries.
  void first_try(StepBudget& budget);
  /// Goes on with the whole grammar, and tries those parts again that have no `hopeless` symbol. Returns the leads.
  std::vector<PairWalk::Lead> forwards(const std::vector<bool>& hopeless, StepBudget& budget);
  /// Goes on with the whole grammar from right to left.
  Findings backwards(StepBudget& budget);
  /// Enters what `backwards` found, and returns the leads.
  std::vector<PairWalk::Lead> enter(Findings findings);

  bool has_backward_work() const;

 private:
  std::vector<SymbolId> with_enders(std::vector<SymbolId> roots) const;
  void try_part(const std::vector<SymbolId>& roots, StepBudget& budget, Findings& findings, bool& is_final);
  void try_open_parts(const std::vector<bool>& hopeless, StepBudget& budget, Findings& findings);

  Ledger& ledger_;
  const Grammar& grammar_;
  /// By symbol: whether it reaches a production that has the end of the input.
  std::vector<bool> enders_;
  std::optional<PartProver> forward_;
  std::optional<PartProver> backward_;
  /// By component: every prover has finished with it.
  std::vector<bool> is_given_up_;
};

}  // namespace earley
