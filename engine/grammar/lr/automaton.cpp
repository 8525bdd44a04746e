#include "engine/grammar/lr/automaton.h"

#include <algorithm>
#include <utility>

#include "engine/base/sequence_set.h"
#include "engine/grammar/lr/look_aheads.h"
#include "engine/grammar/lr/splitting.h"
#include "engine/grammar/relations.h"

namespace earley::inline grammar {

class LrBuilder {
 public:
  LrBuilder(const Grammar& grammar, std::span<const SymbolId> starts, StepBudget& budget)
      : grammar_(grammar),
        starts_(starts),
        budget_(budget),
        dropped_(grammar.production_count()),
        state_of_item_(grammar.item_count(), kNone),
        predicted_in_(grammar.symbol_count(), kNone),
        moved_(grammar.symbol_count()),
        has_moved_(words_for(grammar.symbol_count())) {}

  void drop_unproductive() {
    const std::vector<bool> productive = productive_symbols(grammar_);
    for (const ProductionId id : grammar_.productions()) {
      dropped_[id] = !std::ranges::all_of(grammar_.rhs(id), [&](SymbolId symbol) { return productive[symbol]; });
    }
  }

  std::optional<LrAutomaton> build(LrMethod method, LrAutomaton::LookAheads look_aheads) && {
    if (!add_states() || !add_look_aheads(automaton_, grammar_, starts_, dropped_, method, look_aheads, budget_))
      return std::nullopt;
    if (method <= LrMethod::Lalr) return std::move(automaton_);
    const std::vector<SplitState> copies = split_states(automaton_, grammar_, method, budget_);
    if (budget_.exhausted()) return std::nullopt;
    copy_states(copies);
    if (!add_look_aheads(automaton_, grammar_, starts_, dropped_, method, look_aheads, budget_)) return std::nullopt;
    return std::move(automaton_);
  }

 private:
  static constexpr uint64_t kStepsPerState = 20;
  static constexpr uint64_t kStepsPerItem = 2;

  // The two items of each S′ → S are numbered after the grammar's own.
  ItemId start_item(uint32_t index) const { return grammar_.item_count() + 2 * index; }

  bool add_states() {
    for (uint32_t index = 0; index < starts_.size(); ++index) kernels_.add(std::vector{start_item(index)});
    for (LrState state = 0; state < kernels_.size(); ++state) {
      open_state();
      const size_t items = close(state);
      add_transitions();
      if (!budget_.spend(kStepsPerState + kStepsPerItem * items + has_moved_.size() / 16)) return false;
    }
    open_state();
    return true;
  }

  void open_state() {
    automaton_.states_.push_back({static_cast<uint32_t>(automaton_.kernels_.size()),
                                  static_cast<uint32_t>(automaton_.transitions_.size()),
                                  static_cast<uint32_t>(automaton_.reductions_.size()), goto_count_});
  }

  /// Sorts the state's items into reductions and `moved_`, and returns their number.
  size_t close(LrState state) {
    LrAutomaton::State& opened = automaton_.states_.back();
    size_t items = kernels_[state].size();
    for (const ItemId item : kernels_[state]) {
      if (item < grammar_.item_count()) {
        automaton_.kernels_.push_back(item);
        add_item(state, item);
      } else if (state < starts_.size()) {
        move_over(state, starts_[state], item);
      } else {
        opened.accepts = true;
      }
    }
    while (!pending_.empty()) {
      const IdRange<ProductionId> productions = grammar_.productions_of(pending_.back());
      pending_.pop_back();
      items += productions.size();
      for (const ProductionId id : productions) {
        if (!dropped_[id]) add_item(state, grammar_.production(id).first_item);
      }
    }
    std::sort(automaton_.reductions_.begin() + opened.first_reduction, automaton_.reductions_.end());
    return items;
  }

  void add_item(LrState state, ItemId item) {
    const SymbolId next = grammar_.after_dot(item);
    if (next == kNone) {
      automaton_.reductions_.push_back(grammar_.production_of(item));
    } else {
      move_over(state, next, item);
    }
  }

  void move_over(LrState state, SymbolId symbol, ItemId item) {
    moved_[symbol].push_back(item + 1);
    set_bit(has_moved_, symbol);
    if (!grammar_.is_terminal(symbol) && std::exchange(predicted_in_[symbol], state) != state) {
      pending_.push_back(symbol);
    }
  }

  void add_transitions() {
    for_each_bit(has_moved_, [&](SymbolId symbol) {
      goto_count_ += grammar_.is_terminal(symbol) ? 0 : 1;
      automaton_.transitions_.push_back({symbol, state_of(moved_[symbol])});
      moved_[symbol].clear();
    });
    std::ranges::fill(has_moved_, 0);
  }

  LrState state_of(std::vector<ItemId>& kernel) {
    // Most kernels have one item, and need no hashing.
    if (kernel.size() == 1 && kernel[0] < grammar_.item_count()) {
      LrState& known = state_of_item_[kernel[0]];
      if (known == kNone) known = kernels_.add(kernel).id;
      return known;
    }
    std::ranges::sort(kernel);
    return kernels_.add(kernel).id;
  }

  /// Makes the states anew, each as a copy of one that is there.
  void copy_states(const std::vector<SplitState>& copies) {
    const LrAutomaton cores = std::exchange(automaton_, {});
    goto_count_ = 0;
    for (const SplitState& copy : copies) {
      open_state();
      automaton_.states_.back().accepts = cores.accepts(copy.core);
      std::ranges::copy(cores.kernel(copy.core), std::back_inserter(automaton_.kernels_));
      auto target = copy.targets.begin();
      for (const auto& step : cores.transitions(copy.core)) automaton_.transitions_.push_back({step.symbol, *target++});
      for (const uint32_t id : cores.reductions(copy.core)) automaton_.reductions_.push_back(cores.production(id));
      goto_count_ += cores.gotos(copy.core).size();
    }
    open_state();
  }

  const Grammar& grammar_;
  std::span<const SymbolId> starts_;
  StepBudget& budget_;
  LrAutomaton automaton_;
  std::vector<bool> dropped_;

  SequenceSet kernels_;
  std::vector<LrState> state_of_item_;
  std::vector<LrState> predicted_in_;
  std::vector<SymbolId> pending_;
  /// By symbol, the kernel that the state in hand reaches over it.
  std::vector<std::vector<ItemId>> moved_;
  std::vector<uint64_t> has_moved_;

  uint32_t goto_count_ = 0;
};

std::optional<LrAutomaton> LrAutomaton::build(const Grammar& grammar, std::span<const SymbolId> starts,
                                              StepBudget& budget, Unproductive unproductive, LrMethod method,
                                              LookAheads look_aheads) {
  LrBuilder builder(grammar, starts, budget);
  if (unproductive == Unproductive::Drop) builder.drop_unproductive();
  return std::move(builder).build(method, look_aheads);
}

const LrAutomaton::Transition* LrAutomaton::find(LrState state, SymbolId symbol) const {
  const auto all = transitions(state);
  const auto found = std::ranges::lower_bound(all, symbol, {}, &Transition::symbol);
  return found != all.end() && found->symbol == symbol ? &*found : nullptr;
}

LrState LrAutomaton::go(LrState state, SymbolId symbol) const {
  const Transition* transition = find(state, symbol);
  return transition == nullptr ? kNone : transition->target;
}

bool LrAutomaton::has_conflict(LrState state) const {
  if (accepts(state) && has_bit(shifts(state), kEndOfInput)) return true;
  if (reductions(state).size() == 0) return false;
  std::vector<uint64_t> taken(shifts(state).begin(), shifts(state).end());
  if (accepts(state)) set_bit(taken, kEndOfInput);
  for (const uint32_t reduction : reductions(state)) {
    if (intersects(taken, look_ahead(reduction))) return true;
    unite(taken, look_ahead(reduction));
  }
  return false;
}

}  // namespace earley::inline grammar
