// ANTLR 3 decides by a table that it builds beforehand: a finite automaton over the coming letters, for each decision.
//
//     s: 'x'* '!' | 'x'* '?' ;        state 0 ─ x → state 0,   ─ ! → the first way,   ─ ? → the second
//
// A state holds every place that each way can have reached, with its call stack. Where two ways reach the same place,
// no letter can tell them apart any more, so the later way is dropped. A way that is always dropped is an error.
//
// A finite automaton cannot count. So with `s: a '!' | a '?' ;  a: '(' a ')' | 'x' ;` there is no table: ANTLR gives
// up when it sees two ways recurse.
#pragma once

#include <optional>
#include <vector>

#include "engine/base/step_budget.h"
#include "engine/notations/antlr/parser/letter_classes.h"

namespace earley::antlr {

struct LookaheadTable {
  struct Edge {
    uint32_t letter_class;
    uint32_t state;
  };
  /// A way, and the guards of which one must hold. With none, it is what is left.
  struct Trial {
    uint32_t way;
    std::vector<uint32_t> guards;
  };
  struct State {
    /// In order.
    std::vector<Edge> edges;
    /// For where no edge fits.
    std::vector<Trial> trials;
    /// The way that it takes at once, or kNone.
    uint32_t way = kNone;
    /// Guards of which one must hold for the state to be entered.
    std::vector<uint32_t> gates;
    /// It drops a way that could still match.
    bool drops_a_way = false;
  };
  /// The Call at which a way recurses.
  struct Recursion {
    uint32_t way;
    uint32_t call;
  };

  /// The first one starts.
  std::vector<State> states;
  bool has_cycle = false;
  /// Two or more mean that there is no table (error 211).
  std::vector<Recursion> recursions;
  /// A recursion was followed as deep as ANTLR goes, and the ways are not yet apart (error 206).
  std::optional<Recursion> overflow;
  /// After the end of the text, there are still several ways (error 202).
  bool is_undecided_at_end = false;
  /// By way: kNone if some state takes it. Otherwise a way that is taken in its place, or itself (errors 201, 208).
  std::vector<uint32_t> lost_to;

  bool is_regular() const { return recursions.size() < 2; }
};

/// The table means nothing once the budget is exhausted.
LookaheadTable lookahead_table(const Network& network, const LetterClasses& classes, uint32_t decision,
                               StepBudget& budget);

}  // namespace earley::antlr
