#include "engine/grammar/lr/actions.h"

#include <algorithm>

namespace earley::inline grammar {

SymbolId precedence_terminal(const Grammar& grammar, ProductionId production) {
  if (grammar.production(production).precedence != kNone) return grammar.production(production).precedence;
  const auto rhs = grammar.rhs(production);
  const auto last = std::find_if(rhs.rbegin(), rhs.rend(), [&](SymbolId id) { return grammar.is_terminal(id); });
  return last == rhs.rend() ? kNone : *last;
}

bool both_have_precedence(const Grammar& grammar, ProductionId production, SymbolId terminal) {
  if (!grammar.declares_precedence() || grammar.ranks[terminal].level == kNone) return false;
  const SymbolId named = precedence_terminal(grammar, production);
  return named != kNone && grammar.ranks[named].level != kNone;
}

std::pair<FileId, uint32_t> place_in_text(const Grammar& grammar, ProductionId production) {
  const Location where = grammar.production(production).where;
  return {where.file, where.span.end};
}

std::optional<SettledConflict::Winner> declared_winner(const Grammar& grammar, ProductionId production,
                                                       SymbolId terminal) {
  using Winner = SettledConflict::Winner;
  if (!both_have_precedence(grammar, production, terminal)) return std::nullopt;
  const PrecedenceRank rank = grammar.ranks[terminal];
  const uint32_t level = grammar.ranks[precedence_terminal(grammar, production)].level;
  if (rank.level != level) return rank.level > level ? Winner::Shift : Winner::Reduction;
  switch (rank.associativity) {
    case Associativity::Left: return Winner::Reduction;
    case Associativity::Right: return Winner::Shift;
    case Associativity::NonAssociative: return Winner::Neither;
    case Associativity::Unspecified: break;
  }
  return std::nullopt;
}

bool removes_action(SettledConflict::Winner winner, ProductionId reduced, ProductionId action) {
  using Winner = SettledConflict::Winner;
  return winner == Winner::Neither || action == (winner == Winner::Shift ? reduced : kNone);
}

SettledActions::SettledActions(const Grammar& grammar, const LrAutomaton& automaton)
    : automaton_(&automaton), shifts_(0, grammar.terminal_count()), look_aheads_(0, grammar.terminal_count()) {
  for (LrState state = 0; grammar.declares_precedence() && state < automaton.state_count(); ++state) {
    unite(shifts_[shifts_.add_row()], automaton.shifts(state));
    for (const uint32_t reduction : automaton.reductions(state)) {
      unite(look_aheads_[look_aheads_.add_row()], automaton.look_ahead(reduction));
    }
    settle(grammar, state);
  }
  find_live_states(grammar);
  for (const LrState state : automaton.states()) {
    if (!is_live_[state]) continue;
    const ConflictCounts found = conflicts_in(state);
    counts_.shift_reduce += found.shift_reduce;
    counts_.reduce_reduce += found.reduce_reduce;
    if (found != ConflictCounts{}) states_in_conflict_.push_back(state);
  }
  // Bison counts first, and only then lets an error entry override the state's other reductions.
  for (const SettledConflict& conflict : settled_) {
    if (conflict.winner != SettledConflict::Winner::Neither) continue;
    for (const uint32_t reduction : automaton.reductions(conflict.state)) {
      clear_bit(look_aheads_[reduction], conflict.terminal);
    }
  }
  std::erase_if(states_in_conflict_, [&](LrState state) { return conflicts_in(state) == ConflictCounts{}; });
}

void SettledActions::settle(const Grammar& grammar, LrState state) {
  std::vector<uint32_t> reductions;
  for (const uint32_t reduction : automaton_->reductions(state)) {
    if (intersects(look_aheads_[reduction], shifts_[state])) reductions.push_back(reduction);
  }
  // In the order written: a shift that one reduction removes no longer competes with the next.
  std::ranges::stable_sort(reductions, {},
                           [&](uint32_t id) { return place_in_text(grammar, automaton_->production(id)); });
  for (const uint32_t reduction : reductions) {
    const ProductionId production = automaton_->production(reduction);
    for_each_bit(automaton_->look_ahead(reduction), [&](SymbolId terminal) {
      if (!has_bit(shifts_[state], terminal)) return;
      const auto winner = declared_winner(grammar, production, terminal);
      if (!winner) return;
      if (*winner != SettledConflict::Winner::Shift) clear_bit(shifts_[state], terminal);
      if (*winner != SettledConflict::Winner::Reduction) clear_bit(look_aheads_[reduction], terminal);
      settled_.push_back({state, terminal, production, *winner});
    });
  }
}

void SettledActions::find_live_states(const Grammar& grammar) {
  is_live_.resize(automaton_->state_count());
  std::vector<LrState> pending;
  const auto reach = [&](LrState state) {
    if (!is_live_[state]) pending.push_back(state);
    is_live_[state] = true;
  };
  for (LrState state = 0; state < automaton_->state_count() && automaton_->is_start(state); ++state) reach(state);
  while (!pending.empty()) {
    const LrState state = pending.back();
    pending.pop_back();
    for (const auto& [symbol, target] : automaton_->transitions(state)) {
      if (!grammar.is_terminal(symbol) || has_bit(shifts(state), symbol)) reach(target);
    }
  }
}

ConflictCounts SettledActions::conflicts_in(LrState state) const {
  ConflictCounts counts;
  if (automaton_->reductions(state).size() == 0) return counts;
  for (size_t word = 0; word < shifts_.words(); ++word) {
    uint64_t reduced = 0;
    for (const uint32_t reduction : automaton_->reductions(state)) {
      counts.reduce_reduce += std::popcount(reduced & look_ahead(reduction)[word]);
      reduced |= look_ahead(reduction)[word];
    }
    // To accept is to shift the end of the input.
    const uint64_t accepted = word == 0 && automaton_->accepts(state) ? uint64_t{1} << kEndOfInput : 0;
    counts.shift_reduce += std::popcount(reduced & (shifts(state)[word] | accepted));
  }
  return counts;
}

}  // namespace earley::inline grammar
