// Lark's LALR parser, run only to learn which terminals `contextual` may use at each place.
#pragma once

#include <memory>

#include "engine/grammar/lr/automaton.h"
#include "engine/lexer/input.h"

namespace earley::lark {

class LalrTables {
 public:
  /// `expanded` is from `multiply_out`. Refers to it and to `syntax`. Null if the tables are too large.
  static std::unique_ptr<const LalrTables> build(const Syntax& syntax, const Grammar& expanded,
                                                 std::vector<SymbolId> starts);

  /// Lark settles a conflict between a shift and a reduction by shifting, and one between reductions by their rules'
  /// priorities. Where those are equal it refuses the grammar.
  bool has_unsettled_conflict() const;

  const LrAutomaton& automaton() const { return automaton_; }

 private:
  friend class LalrRun;

  LalrTables(const Syntax& syntax, const Grammar& grammar, std::vector<SymbolId> starts, LrAutomaton automaton);
  const Rule* rule_of(uint32_t reduction) const;
  int priority_of(uint32_t reduction) const;

  const Syntax& syntax_;
  const Grammar& grammar_;
  std::vector<SymbolId> starts_;
  LrAutomaton automaton_;
};

class LalrRun {
 public:
  /// `start` is one of the tables' starts.
  LalrRun(const LalrTables& tables, SymbolId start);

  /// Sets `terminals` to those that the present state has an action for.
  void find_allowed(Bits terminals) const;
  /// False, for good, if the parser cannot take it.
  bool feed(SymbolId terminal);
  /// Whether it has taken one of several actions, so that the grammar may allow what it now refuses.
  bool has_met_conflict() const { return has_met_conflict_; }

 private:
  const LalrTables& tables_;
  std::vector<LrState> stack_;
  bool has_met_conflict_ = false;
};

}  // namespace earley::lark
