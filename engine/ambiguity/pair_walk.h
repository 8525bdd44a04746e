// Two LR parsers that read the same symbols side by side, starting from the conflicts. It is both a search and a proof.
//
// Take E → E + E | n. The state after `E + E` has a conflict on `+`. One parser reduces there, and the other does not:
//
//     they have read     one has        the other has
//     E + E              E              E + E            the conflict
//     E + E + E          E + E          E + E + E        both shift `+`, and then E as a whole
//     E + E + E          E              E                both reduce
//
// Both have now made one E of the same symbols, in two ways. That is a *lead*: spelled out, `n + n + n` may be a
// witness. If no run ends like that, the conflicts are no ambiguities.
//
// Each shift, of a terminal or of a nonterminal, is made by both. Between shifts each reduces as it likes. The two
// stacks are cut into *frames* at the places in the text where both have a boundary. Above, `E` against `E + E` is one
// frame, and each later shift is another. The frames of all runs form one graph, as in a GLR parser. So the stacks are
// exact at any depth, and the text left of a conflict is chosen only when a reduction needs it.
//
// Where both would reduce the same children by the same production, the walk stops, since the shift of that
// nonterminal covers it. This makes it noncanonical, like Schmitz's test.
//
// The one approximation: a side of a frame keeps only its top `depth` states. Below those is a gap, where a state may
// lie on any state that it lay on in some gap. That makes the walk finite, and when it has finished, no symbol but its
// suspects is a source. Small frames come first, so the walk is exact until all frames within the depth are done.
#pragma once

#include <memory>

#include "engine/ambiguity/part.h"
#include "engine/grammar/lr/actions.h"

namespace earley::inline ambiguity {

/// Bounds a walk's memory to about 100 MB.
inline constexpr size_t kMaxWalkWords = 16'000'000;

/// What walks need to know of an automaton, for a Forward or Reversed view. Refers to the view and to it.
struct WalkTables {
  WalkTables(const Grammar& part, const LrAutomaton& part_automaton, StepBudget& budget);

  const Grammar& grammar;
  const LrAutomaton& automaton;
  SettledActions actions;
  BitMatrix first;
  Suspects cyclic;
  // By state.
  Graph predecessors;
  std::vector<SymbolId> symbol_before;
  std::vector<uint32_t> deepest_dot;
  /// The terminals that have an action.
  BitMatrix continuations;
};

class PairWalk {
 public:
  /// Symbols that `symbol` derives in two ways. Precedence may forbid some of their sentences.
  struct Lead {
    SymbolId symbol;
    std::vector<SymbolId> form;
    /// From one conflict: the state that the symbol starts in, and how much of the form comes before the conflict.
    LrState state = kNone;
    size_t conflict_at = 0;
  };

  enum class Status : uint8_t { Unfinished, Finished, GivenUp };

  /// Refers to `tables`. Given a conflict, it follows only the runs that part there.
  PairWalk(const WalkTables& tables, uint32_t depth, const Conflict* conflict = nullptr);
  PairWalk(PairWalk&&) noexcept;
  PairWalk& operator=(PairWalk&&) noexcept;
  ~PairWalk();

  /// Goes on from where it was, and appends the new leads.
  Status advance(StepBudget& budget, std::vector<Lead>& leads);
  /// Complete once it has finished.
  const Suspects& suspects() const;

 private:
  class Walker;
  std::unique_ptr<Walker> walker_;
};

}  // namespace earley::inline ambiguity
