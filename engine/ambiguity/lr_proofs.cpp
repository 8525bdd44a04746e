#include "engine/ambiguity/lr_proofs.h"

#include <algorithm>

#include "engine/base/sequence_set.h"
#include "engine/grammar/lr/actions.h"
#include "engine/grammar/relations.h"

namespace earley::inline ambiguity {
namespace {

/// A rule's own automaton has a conflict only if the rule reaches both productions of a conflict in the whole one. So
/// it is enough to mark either, and the higher one taints fewer rules.
///
/// Each pair of actions is judged alone. A third may remove one of them from this state, and be missing from the rule's
/// own automaton.
class ConflictMarker {
 public:
  ConflictMarker(const Grammar& grammar, const LrAutomaton& automaton, StepBudget& budget)
      : grammar_(grammar),
        automaton_(automaton),
        budget_(budget),
        heights_(components_of(corner_graph(grammar, {}, Corner::Anywhere)).of_node),
        marks_{cyclic_symbols(grammar), std::vector<bool>(grammar.symbol_count())} {}

  void mark_state(LrState state) {
    std::vector<uint32_t> reductions;
    for (const uint32_t reduction : automaton_.reductions(state)) reductions.push_back(reduction);
    std::ranges::stable_sort(reductions, {},
                             [&](uint32_t reduction) { return height_of(automaton_.production(reduction)); });
    const ConstBits shifts = automaton_.shifts(state);
    std::vector<uint64_t> taken_below(shifts.size());
    for (const uint32_t reduction : reductions) {
      const ProductionId reduced = automaton_.production(reduction);
      const ConstBits look_ahead = automaton_.look_ahead(reduction);
      for_each_bit(look_ahead, [&](SymbolId terminal) {
        if (has_bit(shifts, terminal)) mark_shift(state, reduced, terminal);
      });
      if (intersects(taken_below, look_ahead)) mark(reduced, marks_.open);
      unite(taken_below, look_ahead);
    }
    // Accepting competes with another action only in a cycle, or in a rule such as S → S EOF.
    if (automaton_.accepts(state) && (has_bit(shifts, kEndOfInput) || has_bit(taken_below, kEndOfInput))) {
      for (const ItemId item : automaton_.kernel(state)) mark(grammar_.production_of(item), marks_.open);
    }
  }

  ConflictSuspects suspects() const {
    return {with_all_above(grammar_, marks_.open), with_all_above(grammar_, marks_.settled)};
  }

 private:
  uint32_t height_of(ProductionId production) const { return heights_[grammar_.production(production).lhs]; }
  void mark(ProductionId production, std::vector<bool>& marks) const {
    marks[grammar_.production(production).lhs] = true;
  }

  void mark_shift(LrState state, ProductionId reduced, SymbolId terminal) {
    const auto shifted = automaton_.kernel(automaton_.go(state, terminal));
    if (!budget_.spend(2 + shifted.size() / 2)) return;
    std::vector<bool>& marks = declared_winner(grammar_, reduced, terminal) ? marks_.settled : marks_.open;
    for (const ItemId item : shifted) {
      const ProductionId other = grammar_.production_of(item);
      mark(height_of(reduced) > height_of(other) ? reduced : other, marks);
    }
  }

  const Grammar& grammar_;
  const LrAutomaton& automaton_;
  StepBudget& budget_;
  std::vector<uint32_t> heights_;
  ConflictSuspects marks_;
};

/// The canonical LR(1) states as far as up to 32 terminals tell them apart. A state is an LR(0) state and, for each
/// item of its kernel, a mask of those terminals.
class Lr1States {
 public:
  Lr1States(const Grammar& grammar, const LrAutomaton& automaton, std::span<const SymbolId> terminals)
      : grammar_(grammar),
        automaton_(automaton),
        end_mask_(terminals.front() == kEndOfInput ? 1 : 0),
        rests_(grammar.item_count(), {0, true}),
        masks_(grammar.symbol_count()),
        is_predicted_(grammar.symbol_count()) {
    const std::vector<bool> nullable = nullable_symbols(grammar);
    const BitMatrix first = first_sets(grammar, nullable, grammar.terminal_count());
    for (ItemId item = grammar.item_count(); item-- > 0;) {
      const SymbolId symbol = grammar.after_dot(item);
      if (symbol == kNone) continue;
      rests_[item] = nullable[symbol] ? rests_[item + 1] : Rest{0, false};
      for (uint32_t bit = 0; bit < terminals.size(); ++bit) {
        if (has_bit(first[symbol], terminals[bit])) rests_[item].first |= uint32_t{1} << bit;
      }
    }
  }

  bool are_deterministic(StepBudget& budget) {
    for (LrState start = 0; start < grammar_.entries.size(); ++start) states_.add(std::vector{start});
    std::vector<uint32_t> next;
    for (uint32_t id = 0; id < states_.size(); ++id) {
      state_.assign(states_[id].begin(), states_[id].end());
      if (!budget.spend(close() + 8 * automaton_.transitions(state_[0]).size()) || reductions_meet()) return false;
      for (const auto& transition : automaton_.transitions(state_[0])) {
        next.assign(1, transition.target);
        for (const ItemId item : automaton_.kernel(transition.target)) next.push_back(mask_of(item - 1));
        states_.add(next);
      }
    }
    return true;
  }

 private:
  /// What follows the dot of an item.
  struct Rest {
    uint32_t first;
    bool nullable;
  };

  uint32_t mask_of(ItemId item) const {
    if (grammar_.dot_of(item) == 0) return masks_[grammar_.production(grammar_.production_of(item)).lhs];
    const auto kernel = automaton_.kernel(state_[0]);
    return state_[1 + (std::ranges::lower_bound(kernel, item) - kernel.begin())];
  }

  size_t close() {
    size_t steps = 10;
    for (const auto& transition : automaton_.transitions(state_[0])) {
      masks_[transition.symbol] = 0;
      is_predicted_[transition.symbol] = false;
    }
    if (state_[0] < grammar_.entries.size()) predict(grammar_.entries[state_[0]], end_mask_);
    for (const ItemId item : automaton_.kernel(state_[0])) pass_on(item);
    while (!pending_.empty()) {
      const IdRange<ProductionId> productions = grammar_.productions_of(pending_.back());
      pending_.pop_back();
      steps += productions.size();
      for (const ProductionId id : productions) pass_on(grammar_.production(id).first_item);
    }
    return steps;
  }

  void pass_on(ItemId item) {
    const SymbolId symbol = grammar_.after_dot(item);
    if (symbol == kNone || grammar_.is_terminal(symbol)) return;
    const Rest rest = rests_[item + 1];
    predict(symbol, rest.first | (rest.nullable ? mask_of(item) : 0));
  }

  void predict(SymbolId symbol, uint32_t mask) {
    if (is_predicted_[symbol] && (mask & ~masks_[symbol]) == 0) return;
    is_predicted_[symbol] = true;
    masks_[symbol] |= mask;
    pending_.push_back(symbol);
  }

  bool reductions_meet() const {
    uint32_t taken = 0;
    for (const uint32_t reduction : automaton_.reductions(state_[0])) {
      const Production& production = grammar_.production(automaton_.production(reduction));
      const uint32_t mask = mask_of(production.first_item + production.length);
      if ((taken & mask) != 0) return true;
      taken |= mask;
    }
    return false;
  }

  const Grammar& grammar_;
  const LrAutomaton& automaton_;
  uint32_t end_mask_;
  std::vector<Rest> rests_;
  SequenceSet states_;
  std::vector<uint32_t> state_;
  std::vector<uint32_t> masks_;
  std::vector<bool> is_predicted_;
  std::vector<SymbolId> pending_;
};

/// The terminals that two reductions compete for, sorted. Nothing if there is another kind of conflict, since
/// splitting states removes none of those.
std::optional<std::vector<SymbolId>> contested_terminals(const Grammar& grammar, const LrAutomaton& automaton) {
  std::vector<uint64_t> contested(words_for(grammar.terminal_count()));
  std::vector<uint64_t> taken(contested.size());
  for (const LrState state : automaton.states()) {
    if (!automaton.has_conflict(state)) continue;
    if (automaton.accepts(state)) return std::nullopt;
    std::ranges::fill(taken, 0);
    for (const uint32_t reduction : automaton.reductions(state)) {
      const ConstBits look_ahead = automaton.look_ahead(reduction);
      if (intersects(look_ahead, automaton.shifts(state))) return std::nullopt;
      for (size_t word = 0; word < taken.size(); ++word) contested[word] |= taken[word] & look_ahead[word];
      unite(taken, look_ahead);
    }
  }
  std::vector<SymbolId> terminals;
  for_each_bit(contested, [&](SymbolId terminal) { terminals.push_back(terminal); });
  return terminals;
}

}  // namespace

std::optional<ConflictSuspects> conflict_suspects(const Grammar& grammar, const LrAutomaton& automaton,
                                                  StepBudget& budget) {
  ConflictMarker marker(grammar, automaton, budget);
  for (const LrState state : automaton.states()) {
    if (automaton.has_conflict(state)) marker.mark_state(state);
  }
  if (budget.exhausted()) return std::nullopt;
  return marker.suspects();
}

bool is_lr1(const Grammar& grammar, const LrAutomaton& automaton, StepBudget& budget) {
  constexpr size_t kMaskBits = 32;
  const auto terminals = contested_terminals(grammar, automaton);
  if (!terminals) return false;
  for (size_t first = 0; first < terminals->size(); first += kMaskBits) {
    const auto batch = std::span(*terminals).subspan(first, std::min(kMaskBits, terminals->size() - first));
    if (!budget.afford(uint64_t{grammar.item_count()} * (words_for(grammar.terminal_count()) / 4 + 1) *
                       (8 + batch.size() / 4)))
      return false;
    if (!Lr1States(grammar, automaton, batch).are_deterministic(budget)) return false;
  }
  return true;
}

}  // namespace earley::inline ambiguity
