#pragma once

#include "engine/ambiguity/pair_walk.h"
#include "engine/ambiguity/proofs.h"

namespace earley::inline ambiguity {

/// What provers found, numbered as in the grammar that they were given.
struct Findings {
  /// Symbols that are no sources.
  std::vector<std::pair<SymbolId, Proofs>> cleared;
  /// Roots that are unambiguous by what precedence does in their own parser. That says nothing of any other rule.
  std::vector<std::pair<SymbolId, Proofs>> proved_alone;
  std::vector<PairWalk::Lead> leads;
};

/// Every prover in turn, cheapest first, on one view of what some roots reach.
class PartProver {
 public:
  /// To apply yacc's precedence takes a view whose productions are just as written.
  enum class Ranks : uint8_t { Ignore, Apply };

  PartProver(const Grammar& grammar, const std::vector<bool>& productive, std::span<const SymbolId> roots, View view,
             Ranks ranks = Ranks::Ignore);
  // The provers refer to the part and its tables.
  PartProver(const PartProver&) = delete;
  PartProver& operator=(const PartProver&) = delete;

  /// What making it has cost.
  uint64_t steps_to_make() const { return steps_to_make_; }

  /// Only LALR(1), which decides most real grammars.
  void try_tables(StepBudget& budget, Findings& findings);
  bool lacks_tables() const { return !automaton_; }
  void give_up_tables() { tables_need_ = UINT64_MAX; }
  /// Goes on from where it was.
  void advance(StepBudget& budget, Findings& findings);
  /// Whether more steps would find nothing more.
  bool is_done() const { return open_count_ == 0 || (has_begun_walks_ && walks_.empty()); }

 private:
  void try_lr1(StepBudget& budget, Findings& findings);
  void try_overlap(StepBudget& budget, Findings& findings);
  void advance_walks(StepBudget& budget, Findings& findings);
  void conclude(const PairWalk& walk, Findings& findings);
  void clear(SymbolId symbol, Proofs proofs, Findings& findings);
  void clear_all_but(const Suspects& suspects, Proofs::Method method, Findings& findings);

  Grammar part_;
  View view_;
  /// Whether precedence removes just the actions that it removes from the LALR(1) tables of one root.
  bool has_its_own_tables_;
  Suspects open_;
  size_t open_count_;
  uint64_t steps_to_make_;

  std::optional<LrAutomaton> automaton_;
  std::optional<WalkTables> walk_tables_;
  std::vector<PairWalk> walks_;
  bool has_begun_walks_ = false;
  // These start afresh each time, so they wait for a budget well above the one that ran out.
  uint64_t tables_need_ = 0;
  uint64_t lr1_needs_ = 0;
  uint64_t overlap_needs_ = 0;
};

}  // namespace earley::inline ambiguity
