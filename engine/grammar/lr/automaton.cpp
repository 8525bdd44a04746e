#include "engine/grammar/lr/automaton.h"

#include <algorithm>
#include <utility>

#include "engine/base/sequence_set.h"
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

  std::optional<LrAutomaton> build() && {
    if (!add_states() || !add_look_aheads()) return std::nullopt;
    return std::move(automaton_);
  }

 private:
  /// A production's way on from the state after its first symbol. Most states that predict it lead to the same one.
  struct Walk {
    LrState second = kNone;
    uint32_t reduction = 0;
    /// The gotos over its later symbols that end it, as indices into `walked_gotos_`.
    IdRange<> includes;
    bool includes_first = false;
  };

  // The two items of each S′ → S are numbered after the grammar's own.
  ItemId start_item(uint32_t index) const { return grammar_.item_count() + 2 * index; }

  bool add_states() {
    for (uint32_t index = 0; index < starts_.size(); ++index) kernels_.add(std::vector{start_item(index)});
    for (LrState state = 0; state < kernels_.size(); ++state) {
      open_state();
      const size_t items = close(state);
      add_transitions();
      if (!budget_.spend(20 + 2 * items + has_moved_.size() / 16)) return false;
    }
    open_state();
    return true;
  }

  void open_state() {
    automaton_.states_.push_back({static_cast<uint32_t>(automaton_.kernels_.size()),
                                  static_cast<uint32_t>(automaton_.transitions_.size()),
                                  static_cast<uint32_t>(automaton_.reductions_.size())});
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
    goto_limit_.push_back(goto_limit_.empty() ? 0 : goto_limit_.back());
    for_each_bit(has_moved_, [&](SymbolId symbol) {
      goto_limit_.back() += grammar_.is_terminal(symbol) ? 0 : 1;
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

  std::span<const LrAutomaton::Transition> gotos(LrState state) const {
    return automaton_.transitions(state).last(goto_limit_[state] - (state == 0 ? 0 : goto_limit_[state - 1]));
  }

  /// Transitions on nonterminals are numbered in their order.
  uint32_t goto_number(LrState state, const LrAutomaton::Transition* transition) const {
    const auto all = automaton_.transitions(state);
    return goto_limit_[state] - static_cast<uint32_t>(all.data() + all.size() - transition);
  }

  bool add_look_aheads() {
    const uint32_t goto_count = goto_limit_.empty() ? 0 : goto_limit_.back();
    const size_t words = words_for(grammar_.terminal_count());
    const size_t rows = 2 * size_t{automaton_.state_count()} + goto_count + automaton_.reductions_.size();
    if (!budget_.afford(rows * (words + 2))) return false;

    nullable_ = nullable_symbols(grammar_);
    walks_.resize(grammar_.production_count());
    includes_.reserve(size_t{2} * goto_count);
    look_backs_.reserve(size_t{3} * goto_count);
    add_shifts();
    BitMatrix follows = read_sets(goto_count);
    std::vector<const LrAutomaton::Transition*> first_step(grammar_.symbol_count());
    for (const LrState state : automaton_.states()) {
      for (const auto& transition : automaton_.transitions(state)) first_step[transition.symbol] = &transition;
      for (const auto& transition : gotos(state)) {
        const uint32_t number = goto_number(state, &transition);
        size_t steps = 0;
        for (const ProductionId id : grammar_.productions_of(transition.symbol)) {
          if (!dropped_[id]) relate(state, number, id, first_step);
          steps += 1 + grammar_.production(id).length + words / 4;
        }
        if (!budget_.spend(steps)) return false;
      }
    }
    close_over(Graph(goto_count, includes_), follows);
    look_back(follows);
    return true;
  }

  void add_shifts() {
    BitMatrix& sets = automaton_.terminal_sets_ = BitMatrix(1, grammar_.terminal_count());
    for (const LrState state : automaton_.states()) {
      const auto all = automaton_.transitions(state);
      const auto shifts = all.first(all.size() - gotos(state).size());
      if (shifts.empty()) continue;
      const Bits row = sets[automaton_.states_[state].shifts = sets.add_row()];
      for (const auto& shift : shifts) set_bit(row, shift.symbol);
    }
  }

  /// By goto, the terminals that its target can read next, after empty rules too.
  BitMatrix read_sets(uint32_t goto_count) const {
    std::vector<LrState> targets;
    std::vector<uint32_t> row_of_state(automaton_.state_count(), kNone);
    std::vector<uint32_t> row_of_goto;
    row_of_goto.reserve(goto_count);
    for (const LrState state : automaton_.states()) {
      for (const auto& [symbol, target] : gotos(state)) {
        if (row_of_state[target] == kNone) {
          row_of_state[target] = static_cast<uint32_t>(targets.size());
          targets.push_back(target);
        }
        row_of_goto.push_back(row_of_state[target]);
      }
    }
    BitMatrix reads(targets.size(), grammar_.terminal_count());
    std::vector<Graph::Edge> over_empty;
    for (uint32_t row = 0; row < targets.size(); ++row) {
      unite(reads[row], automaton_.shifts(targets[row]));
      if (automaton_.accepts(targets[row])) set_bit(reads[row], kEndOfInput);
      for (const auto& [symbol, target] : gotos(targets[row])) {
        if (nullable_[symbol]) over_empty.emplace_back(row, row_of_state[target]);
      }
    }
    close_over(Graph(targets.size(), over_empty), reads);
    BitMatrix by_goto(goto_count, grammar_.terminal_count());
    for (uint32_t number = 0; number < goto_count; ++number) unite(by_goto[number], reads[row_of_goto[number]]);
    return by_goto;
  }

  void look_back(const BitMatrix& follows) {
    BitMatrix& sets = automaton_.terminal_sets_;
    const Graph sources(automaton_.reductions_.size(), look_backs_);
    automaton_.look_aheads_.reserve(sources.size());
    for (uint32_t reduction = 0; reduction < sources.size(); ++reduction) {
      if (reduction == 0 || !std::ranges::equal(sources[reduction], sources[reduction - 1])) {
        const Bits row = sets[sets.add_row()];
        for (const uint32_t number : sources[reduction]) unite(row, follows[number]);
      }
      automaton_.look_aheads_.push_back(static_cast<uint32_t>(sets.rows() - 1));
    }
  }

  /// Follows a production from the state where goto `number` starts, and notes what takes that goto's follow set.
  void relate(LrState state, uint32_t number, ProductionId id,
              const std::vector<const LrAutomaton::Transition*>& first_step) {
    const auto rhs = grammar_.rhs(id);
    const LrState second = rhs.empty() ? state : first_step[rhs[0]]->target;
    Walk& walk = walks_[id];
    if (walk.second != second) walk = walk_on(id, second);
    if (walk.includes_first) includes_.emplace_back(goto_number(state, first_step[rhs[0]]), number);
    for (const uint32_t index : walk.includes) includes_.emplace_back(walked_gotos_[index], number);
    look_backs_.emplace_back(walk.reduction, number);
  }

  Walk walk_on(ProductionId id, LrState second) {
    const auto rhs = grammar_.rhs(id);
    const IdRange<> tail = corner_positions(rhs, nullable_, Corner::Right);
    const auto first_goto = static_cast<uint32_t>(walked_gotos_.size());
    LrState state = second;
    for (uint32_t position = 1; position < rhs.size(); ++position) {
      const auto* step = automaton_.find(state, rhs[position]);
      if (position >= tail.first && !grammar_.is_terminal(rhs[position])) {
        walked_gotos_.push_back(goto_number(state, step));
      }
      state = step->target;
    }
    const IdRange<> range = automaton_.reductions(state);
    const auto all = automaton_.reductions_.begin();
    return {second,
            static_cast<uint32_t>(std::lower_bound(all + range.first, all + range.limit, id) - all),
            {first_goto, static_cast<uint32_t>(walked_gotos_.size())},
            !rhs.empty() && tail.first == 0 && !grammar_.is_terminal(rhs[0])};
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

  std::vector<bool> nullable_;
  std::vector<uint32_t> goto_limit_;
  /// By production, the latest.
  std::vector<Walk> walks_;
  std::vector<uint32_t> walked_gotos_;
  std::vector<Graph::Edge> includes_;
  std::vector<Graph::Edge> look_backs_;
};

std::optional<LrAutomaton> LrAutomaton::build(const Grammar& grammar, std::span<const SymbolId> starts,
                                              StepBudget& budget, Unproductive unproductive) {
  LrBuilder builder(grammar, starts, budget);
  if (unproductive == Unproductive::Drop) builder.drop_unproductive();
  return std::move(builder).build();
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
