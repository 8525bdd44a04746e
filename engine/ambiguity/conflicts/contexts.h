#pragma once

#include <map>

#include "engine/grammar/lr/tables.h"
#include "engine/grammar/relations.h"

namespace earley::inline ambiguity {

/// Finds what must come before and after a place in an LR automaton, for a given terminal to come next there.
///
///     S → a A x | b A y        A → c
///
/// Say we want the reduction of A → c before `y`. Going backwards from its state, the reduction pops `c` and *needs* an
/// A that `y` follows. After `a`, only `x` can follow A, so that way ends. After `b` the need is met, and the *prefix*
/// is `b c`. Then we go outwards along that prefix, and collect what each unfinished rule still lacks: the *rest*, `y`.
///
/// Two needs can go backwards together. That gives one prefix after which both sides of a conflict are possible.
class ContextFinder {
 public:
  using Form = std::vector<SymbolId>;

  /// A symbol that is complete after `pops` states are taken off, and whether the terminal is yet to come after it.
  struct Need {
    SymbolId symbol = kNone;
    uint32_t pops = 0;
    bool lacks_terminal = false;
  };
  /// A way from a start state.
  struct Prefix {
    std::vector<LrState> states;
    Form symbols;
  };

  /// Refers to `tables`. No sentence has the `banned` terminals.
  ContextFinder(const LrTables& tables, std::span<const SymbolId> banned, StepBudget& budget);

  const ShortestSentences& shortest() const { return shortest_; }
  /// False if some symbol has only sentences that are too long to show. A search that fails then proves nothing.
  bool sees_all() const;
  /// The symbols, with the first of them spelled out far enough to start with the terminal. Nothing if they cannot.
  std::optional<Form> opened_with(std::span<const SymbolId> symbols, SymbolId terminal);
  /// The shortest that ends in one of the states and meets one or two needs. Nothing also if the budget runs out.
  std::optional<Prefix> find_prefix(std::span<const LrState> ends, std::span<const Need> needs, SymbolId terminal,
                                    StepBudget& budget);
  /// The shortest way to end the sentence.
  std::optional<Form> find_rest(const Prefix& prefix, Need need, SymbolId terminal, StepBudget& budget);

 private:
  static constexpr uint64_t kNever = ShortestSentences::kUnproductive;

  /// By symbol: the length of its shortest sentence that starts with one terminal, and the item that leads to that.
  struct Openings {
    std::vector<uint64_t> lengths;
    std::vector<ItemId> items;
  };
  /// Going on from a complete symbol to the rule above it.
  struct Ascent {
    Need need;
    /// After the symbol; kNone where the parser accepts.
    ItemId item;
    bool gives_terminal;
    uint64_t length;
  };

  void measure_from_starts();
  const Openings& openings_of(SymbolId terminal);
  /// The length, and the index of the symbol that gives the terminal.
  std::pair<uint64_t, size_t> best_opening(std::span<const SymbolId> symbols, SymbolId terminal);
  std::vector<Ascent> ascents(LrState state, Need need, SymbolId terminal);
  Prefix prefix_to(LrState state) const;

  const LrTables& tables_;
  const Grammar& grammar_;
  const LrAutomaton& automaton_;
  ShortestSentences shortest_;
  Graph uses_;
  /// Over the transitions that precedence leaves.
  Graph predecessors_;
  // By state.
  std::vector<SymbolId> symbol_before_;
  std::vector<uint64_t> distances_;
  std::vector<LrState> reached_from_;
  std::map<SymbolId, Openings> openings_;
};

/// What follows the dot.
std::span<const SymbolId> rest_of(const Grammar& grammar, ItemId item);

}  // namespace earley::inline ambiguity
