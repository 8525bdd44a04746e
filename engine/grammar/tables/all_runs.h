#pragma once

#include "engine/base/graph.h"
#include "engine/base/sequence_set.h"
#include "engine/base/step_budget.h"
#include "engine/grammar/tables/parser_tables.h"

namespace earley::inline grammar {

/// Every way that a parser could take through some tokens, if it were free at each conflict.
///
/// A *point* is a stack together with a position in the tokens. Runs that reach the same point share all that follows.
/// If the budget runs out some points are missing, so it may overlook a run, but never makes one up.
class AllRuns {
 public:
  /// A point with a choice.
  struct Fork {
    uint32_t point;
    uint32_t row;
    uint32_t position;
    SymbolId terminal;
    /// Those after which the parser can still accept, in the order of its preference.
    std::vector<Move> good_moves;
    Move preferred;
  };

  /// Refers to `tables`.
  AllRuns(const ParserTables& tables, SymbolId start, std::span<const SymbolId> tokens, StepBudget& budget);

  /// The points with a choice that lie on a run that accepts.
  const std::vector<Fork>& forks() const { return forks_; }
  /// Where the parser that always makes its preferred move leaves the runs that accept. Null if it never does.
  const Fork* wrong_turn() const;
  /// All the moves of a run that makes this good move at the fork.
  std::vector<Move> run_through(const Fork& fork, Move move) const;

 private:
  struct Step {
    uint32_t from;
    /// kNone after accepting.
    uint32_t to;
    Move move;
  };
  struct Entry {
    uint32_t below;
    uint32_t value;
    uint32_t depth;
  };

  uint32_t stack_with(uint32_t below, std::span<const uint32_t> values);
  void add_steps(uint32_t point);
  void find_ways_to_accept();
  void find_forks();
  SymbolId terminal_at(uint32_t position) const { return position < tokens_.size() ? tokens_[position] : kEndOfInput; }
  bool is_good(const Step& step) const { return step.to == kNone || way_on_[step.to] != kNone; }

  const ParserTables& tables_;
  std::vector<SymbolId> tokens_;
  /// A stack is the number of its top entry.
  std::vector<Entry> entries_;
  SequenceSet entry_numbers_;
  /// Each is a stack and a position.
  SequenceSet points_;
  /// By the point that they leave, and then by preference.
  std::vector<Step> steps_;
  // By point: its first step, the step that first reached it, and one towards accepting or kNone.
  std::vector<uint32_t> first_step_;
  std::vector<uint32_t> way_in_{kNone};
  std::vector<uint32_t> way_on_;
  std::vector<Fork> forks_;
};

}  // namespace earley::inline grammar
