#include "engine/grammar/lr/look_aheads.h"

#include <algorithm>
#include <map>

#include "engine/grammar/relations.h"

namespace earley::inline grammar {

/// LALR's look-aheads come from DeRemer and Pennello's method, which works out what can follow each goto. Take
///
///     S → a B c    B → b C    C → d
///
/// The goto on B *reads* `c`, since the state after B shifts it. The goto on C *includes* that on B, since C ends B, so
/// it gets `c` too. The reduction of C → d *looks back* to the goto on C, and has its terminals as look-ahead.
class LookAheadFinder {
 public:
  LookAheadFinder(LrAutomaton& automaton, const Grammar& grammar, const std::vector<bool>& dropped, StepBudget& budget)
      : automaton_(automaton),
        grammar_(grammar),
        dropped_(dropped),
        budget_(budget),
        nullable_(nullable_symbols(grammar)) {}

  bool run(std::span<const SymbolId> starts, LrMethod method, LrAutomaton::LookAheads look_aheads) {
    const size_t rows = 2 * size_t{automaton_.state_count()} + automaton_.goto_count() + automaton_.reductions_.size();
    if (!budget_.afford(rows * (words_for(grammar_.terminal_count()) + 2))) return false;
    add_shifts();
    if (look_aheads == LrAutomaton::LookAheads::AsInLark) include_unfinished_items();
    shares_by_right_side_ = look_aheads == LrAutomaton::LookAheads::AsInJison;
    if (method >= LrMethod::Lalr) return add_lalr_look_aheads();
    add_by_rule(method == LrMethod::Slr ? follows_in_use(starts) : all_terminals_in_use());
    return true;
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

  /// FOLLOW, by symbol, in the productions that the automaton has.
  BitMatrix follows_in_use(std::span<const SymbolId> starts) const {
    std::vector<bool> is_used(grammar_.production_count());
    for (const ProductionId id : automaton_.reductions_) is_used[id] = true;
    GrammarBuilder builder(grammar_);
    for (const ProductionId id : grammar_.productions()) {
      if (is_used[id]) builder.add_production(grammar_.production(id), grammar_.rhs(id));
    }
    const Grammar used = std::move(builder).build();
    return follow_sets(used, nullable_, first_sets(used, nullable_, used.terminal_count()), starts);
  }

  /// By symbol, the same for each.
  BitMatrix all_terminals_in_use() const {
    BitMatrix sets(grammar_.symbol_count(), grammar_.terminal_count());
    set_bit(sets[0], kEndOfInput);
    for (const LrState state : automaton_.states()) unite(sets[0], automaton_.shifts(state));
    for (const SymbolId symbol : grammar_.nonterminals()) unite(sets[symbol], sets[0]);
    return sets;
  }

  void add_by_rule(const BitMatrix& by_symbol) {
    BitMatrix& sets = automaton_.terminal_sets_;
    for (const ProductionId id : automaton_.reductions_) {
      automaton_.look_aheads_.push_back(sets.add_row());
      unite(sets[automaton_.look_aheads_.back()], by_symbol[grammar_.production(id).lhs]);
    }
  }

  void include_unfinished_items() {
    for (const LrState state : automaton_.states()) {
      for (const ItemId item : automaton_.kernel(state)) {
        const ProductionId id = grammar_.production_of(item);
        const auto* const own = automaton_.find(state, grammar_.production(id).lhs);
        if (own == nullptr) continue;
        const auto rhs = grammar_.rhs(id);
        const IdRange<> tail = corner_positions(rhs, nullable_, Corner::Right);
        LrState at = state;
        for (uint32_t position = grammar_.dot_of(item); position < rhs.size(); ++position) {
          const auto* const step = automaton_.find(at, rhs[position]);
          if (position >= tail.first && !grammar_.is_terminal(rhs[position])) {
            includes_.emplace_back(automaton_.goto_number(at, step), automaton_.goto_number(state, own));
          }
          at = step->target;
        }
        budget_.charge(rhs.size());
      }
    }
  }

  bool add_lalr_look_aheads() {
    const uint32_t goto_count = automaton_.goto_count();
    const size_t words = words_for(grammar_.terminal_count());

    walks_.resize(grammar_.production_count());
    includes_.reserve(size_t{2} * goto_count);
    look_backs_.reserve(size_t{3} * goto_count);
    BitMatrix follows = read_sets(automaton_, grammar_, nullable_);
    std::vector<const LrAutomaton::Transition*> first_step(grammar_.symbol_count());
    for (const LrState state : automaton_.states()) {
      for (const auto& transition : automaton_.transitions(state)) first_step[transition.symbol] = &transition;
      for (const auto& transition : automaton_.gotos(state)) {
        const uint32_t number = automaton_.goto_number(state, &transition);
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
    if (shares_by_right_side_) share_look_aheads();
    return true;
  }

  /// A state's right sides all end alike, so those of one length are the same.
  void share_look_aheads() {
    BitMatrix& sets = automaton_.terminal_sets_;
    for (const LrState state : automaton_.states()) {
      if (automaton_.reductions(state).size() < 2) continue;
      std::map<uint32_t, uint32_t> row_of_length;
      for (const uint32_t reduction : automaton_.reductions(state)) {
        const auto [row, is_new] =
            row_of_length.try_emplace(grammar_.production(automaton_.production(reduction)).length);
        if (is_new) row->second = sets.add_row();
        unite(sets[row->second], automaton_.look_ahead(reduction));
        automaton_.look_aheads_[reduction] = row->second;
      }
    }
  }

  void add_shifts() {
    BitMatrix& sets = automaton_.terminal_sets_ = BitMatrix(1, grammar_.terminal_count());
    for (const LrState state : automaton_.states()) {
      const auto all = automaton_.transitions(state);
      const auto shifts = all.first(all.size() - automaton_.gotos(state).size());
      if (shifts.empty()) continue;
      const Bits row = sets[automaton_.states_[state].shifts = sets.add_row()];
      for (const auto& shift : shifts) set_bit(row, shift.symbol);
    }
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
    if (walk.includes_first) includes_.emplace_back(automaton_.goto_number(state, first_step[rhs[0]]), number);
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
        walked_gotos_.push_back(automaton_.goto_number(state, step));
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

  LrAutomaton& automaton_;
  const Grammar& grammar_;
  const std::vector<bool>& dropped_;
  StepBudget& budget_;
  std::vector<bool> nullable_;
  bool shares_by_right_side_ = false;
  /// By production, the latest.
  std::vector<Walk> walks_;
  std::vector<uint32_t> walked_gotos_;
  std::vector<Graph::Edge> includes_;
  std::vector<Graph::Edge> look_backs_;
};

bool add_look_aheads(LrAutomaton& automaton, const Grammar& grammar, std::span<const SymbolId> starts,
                     const std::vector<bool>& dropped, LrMethod method, LrAutomaton::LookAheads look_aheads,
                     StepBudget& budget) {
  return LookAheadFinder(automaton, grammar, dropped, budget).run(starts, method, look_aheads);
}

BitMatrix read_sets(const LrAutomaton& automaton, const Grammar& grammar, const std::vector<bool>& nullable) {
  const uint32_t goto_count = automaton.goto_count();
  std::vector<LrState> targets;
  std::vector<uint32_t> row_of_state(automaton.state_count(), kNone);
  std::vector<uint32_t> row_of_goto;
  row_of_goto.reserve(goto_count);
  for (const LrState state : automaton.states()) {
    for (const auto& [symbol, target] : automaton.gotos(state)) {
      if (row_of_state[target] == kNone) {
        row_of_state[target] = static_cast<uint32_t>(targets.size());
        targets.push_back(target);
      }
      row_of_goto.push_back(row_of_state[target]);
    }
  }
  BitMatrix reads(targets.size(), grammar.terminal_count());
  std::vector<Graph::Edge> over_empty;
  for (uint32_t row = 0; row < targets.size(); ++row) {
    unite(reads[row], automaton.shifts(targets[row]));
    if (automaton.accepts(targets[row])) set_bit(reads[row], kEndOfInput);
    for (const auto& [symbol, target] : automaton.gotos(targets[row])) {
      if (nullable[symbol]) over_empty.emplace_back(row, row_of_state[target]);
    }
  }
  close_over(Graph(targets.size(), over_empty), reads);
  BitMatrix by_goto(goto_count, grammar.terminal_count());
  for (uint32_t number = 0; number < goto_count; ++number) unite(by_goto[number], reads[row_of_goto[number]]);
  return by_goto;
}

}  // namespace earley::inline grammar
