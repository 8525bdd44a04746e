// Precedence by copying. Take
//
//     %left '+'    %left '*'    e: e '+' e | e '*' e | 'n';
//
// In the LR state after `e '*' e` the declarations remove the shifts of both operators, so the `e` to the right of a
// `*` can only be an `n`. To the right of a `+` only the shift of `+` is gone, but `e '+' e` may not be finished before
// a `*`. That gives three copies of the rule:
//
//     e₀ → e₀ '+' e₁ (not before '*') | e₀ '*' e₂ | 'n'
//     e₁ → e₁ '*' e₂ | 'n'
//     e₂ → 'n'
//
// So what a rule can derive depends on the state that it starts in. We follow each production from each such state. A
// removed shift drops it there, and a removed reduction gives it a veto, such as "not before '*'". Only the symbols
// that this can affect are followed, and the states in which one behaves alike share a copy.

#include <unordered_map>
#include <utility>

#include "engine/base/sequence_set.h"
#include "engine/grammar/lr/actions.h"
#include "engine/grammar/partition.h"
#include "engine/grammar/precedence.h"
#include "engine/grammar/relations.h"

namespace earley::inline grammar {
namespace {

constexpr uint64_t kStepsPerFollowedSymbol = 2;
constexpr uint64_t kStepsPerOperand = 8;

class StateSpecialiser {
 public:
  StateSpecialiser(const Grammar& grammar, const LrAutomaton& automaton, const SettledActions& actions)
      : grammar_(grammar),
        automaton_(automaton),
        actions_(actions),
        affected_productions_(grammar.production_count()),
        affected_symbols_(grammar.symbol_count()) {
    find_removed_actions();
    spread_to_users();
  }

  /// Nothing if the budget runs out.
  std::optional<Grammar> specialise(LrState state, SymbolId start, StepBudget& budget) {
    place_number({state, start});
    std::vector<uint32_t> classes;
    for (uint32_t place = 0; place < places_.size(); ++place) {
      classes.push_back(follow_productions(place, budget));
      if (budget.exhausted()) return std::nullopt;
    }
    const std::vector<uint32_t> fates = classes;
    const Graph operands(places_.size(), operands_);
    if (!refine_partition(operands, classes, budget)) return std::nullopt;
    return build(fates, operands, classes);
  }

 private:
  /// A symbol, and a state that it starts in.
  struct Place {
    LrState state;
    SymbolId symbol;
  };

  /// The fate of a production in a place is this, a veto's number, or kNone.
  static constexpr uint32_t kDropped = kNone - 1;

  void find_removed_actions() {
    LrState previous = kNone;
    for (const SettledConflict& conflict : actions_.settled()) {
      if (std::exchange(previous, conflict.state) != conflict.state) find_vetoes(conflict.state);
      if (conflict.winner == SettledConflict::Winner::Shift) continue;
      for (const ItemId item : automaton_.kernel(automaton_.go(conflict.state, conflict.terminal))) {
        affect(grammar_.production_of(item));
      }
    }
  }

  void find_vetoes(LrState state) {
    for (const uint32_t reduction : automaton_.reductions(state)) {
      std::vector<SymbolId> lost;
      for_each_bit(automaton_.look_ahead(reduction), [&](SymbolId terminal) {
        if (!has_bit(actions_.look_ahead(reduction), terminal)) lost.push_back(terminal);
      });
      if (lost.empty()) continue;
      veto_numbers_[key(state, automaton_.production(reduction))] = vetoes_.add(lost).id;
      affect(automaton_.production(reduction));
    }
  }

  void affect(ProductionId production) {
    affected_productions_[production] = true;
    const SymbolId lhs = grammar_.production(production).lhs;
    if (!affected_symbols_[lhs]) newly_affected_.push_back(lhs);
    affected_symbols_[lhs] = true;
  }

  void spread_to_users() {
    const Graph uses = uses_of_symbols(grammar_);
    while (!newly_affected_.empty()) {
      const SymbolId symbol = newly_affected_.back();
      newly_affected_.pop_back();
      for (const ItemId item : uses[symbol]) affect(grammar_.production_of(item));
    }
  }

  static uint64_t key(LrState state, uint32_t id) { return uint64_t{state} << 32 | id; }

  uint32_t place_number(Place place) {
    const auto [found, is_new] = place_numbers_.try_emplace(key(place.state, place.symbol), places_.size());
    if (is_new) places_.push_back(place);
    return found->second;
  }

  /// Returns the number of the fates of the place's affected productions, which its symbol precedes.
  uint32_t follow_productions(uint32_t number, StepBudget& budget) {
    const Place place = places_[number];
    std::vector<uint32_t> fates{place.symbol};
    std::vector<Place> operands;
    for (const ProductionId id : grammar_.productions_of(place.symbol)) {
      if (!affected_productions_[id]) continue;
      operands.clear();
      fates.push_back(follow(place.state, id, operands));
      budget.spend(kStepsPerFollowedSymbol * (2 + grammar_.production(id).length) + kStepsPerOperand * operands.size());
      if (fates.back() == kDropped) continue;
      for (const Place operand : operands) operands_.emplace_back(number, place_number(operand));
    }
    return fates_.add(fates).id;
  }

  uint32_t follow(LrState state, ProductionId production, std::vector<Place>& operands) const {
    for (const SymbolId symbol : grammar_.rhs(production)) {
      if (grammar_.is_terminal(symbol) && !has_bit(actions_.shifts(state), symbol)) return kDropped;
      if (affected_symbols_[symbol]) operands.push_back({state, symbol});
      state = automaton_.go(state, symbol);
      // The automaton leaves out productions that derive no sentence.
      if (state == kNone) return kDropped;
    }
    const auto veto = veto_numbers_.find(key(state, production));
    return veto == veto_numbers_.end() ? kNone : veto->second;
  }

  Grammar build(std::span<const uint32_t> fates, const Graph& operands, std::span<const uint32_t> classes) const {
    GrammarBuilder builder(grammar_);
    std::vector<SymbolId> copy_of_class(places_.size(), kNone);
    std::vector<uint32_t> representatives;
    std::vector<bool> is_replaced(grammar_.symbol_count());
    // A symbol's first class takes its number, so the start symbol keeps its own.
    for (uint32_t place = 0; place < places_.size(); ++place) {
      if (copy_of_class[classes[place]] != kNone) continue;
      const SymbolId symbol = places_[place].symbol;
      copy_of_class[classes[place]] = is_replaced[symbol] ? builder.add_symbol(grammar_.symbol(symbol)) : symbol;
      is_replaced[symbol] = true;
      representatives.push_back(place);
    }
    for (const uint32_t place : representatives) {
      std::vector<SymbolId> copies;
      for (const uint32_t operand : operands[place]) copies.push_back(copy_of_class[classes[operand]]);
      add_copy(builder, copy_of_class[classes[place]], fates_[fates[place]], copies);
    }
    for (const ProductionId id : grammar_.productions()) {
      if (!is_replaced[grammar_.production(id).lhs]) builder.add_production(grammar_.production(id), grammar_.rhs(id));
    }
    Grammar result = std::move(builder).build();
    for (uint32_t veto = 0; veto < vetoes_.size(); ++veto) {
      result.vetoes.emplace_back(vetoes_[veto].begin(), vetoes_[veto].end());
    }
    return result;
  }

  void add_copy(GrammarBuilder& builder, SymbolId copy, std::span<const uint32_t> fates,
                std::span<const SymbolId> operands) const {
    auto fate = fates.begin();
    auto operand = operands.begin();
    std::vector<SymbolId> rhs;
    for (const ProductionId id : grammar_.productions_of(*fate++)) {
      Production production = grammar_.production(id);
      production.lhs = copy;
      if (affected_productions_[id]) production.veto = *fate++;
      if (production.veto == kDropped) continue;
      rhs.clear();
      for (const SymbolId symbol : grammar_.rhs(id)) rhs.push_back(affected_symbols_[symbol] ? *operand++ : symbol);
      builder.add_production(production, rhs);
    }
  }

  const Grammar& grammar_;
  const LrAutomaton& automaton_;
  const SettledActions& actions_;

  std::vector<bool> affected_productions_;
  std::vector<bool> affected_symbols_;
  std::vector<SymbolId> newly_affected_;
  SequenceSet vetoes_;
  /// By state and production.
  std::unordered_map<uint64_t, uint32_t> veto_numbers_;

  std::vector<Place> places_;
  std::unordered_map<uint64_t, uint32_t> place_numbers_;
  SequenceSet fates_;
  /// From each place to those of the affected symbols in the productions that it keeps, in order.
  std::vector<Graph::Edge> operands_;
};

Grammar all_over_limit(const Grammar& grammar) {
  GrammarBuilder builder(grammar);
  for (const ProductionId id : grammar.productions()) {
    Production production = grammar.production(id);
    production.caveat = Caveat::OverLimit;
    builder.add_production(production, grammar.rhs(id));
  }
  return std::move(builder).build();
}

}  // namespace

std::optional<Grammar> apply_declared_precedence(const Grammar& grammar, const LrTables* tables, SymbolId start,
                                                 const std::stop_token& stop) {
  if (tables != nullptr) {
    if (tables->actions().settled().empty()) return std::nullopt;
    StepBudget budget(kMaxPrecedenceSteps, stop);
    StateSpecialiser specialiser(grammar, tables->automaton(), tables->actions());
    if (auto result = specialiser.specialise(tables->start_state(start), start, budget)) return result;
  }
  if (stop.stop_requested()) return std::nullopt;
  return all_over_limit(grammar);
}

}  // namespace earley::inline grammar
