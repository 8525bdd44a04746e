#include "engine/notations/lark/lalr.h"

#include <algorithm>

namespace earley::lark {

std::unique_ptr<const LalrTables> LalrTables::build(const Syntax& syntax, const Grammar& expanded,
                                                    std::vector<SymbolId> starts) {
  StepBudget budget(kMaxLrSteps);
  auto automaton = LrAutomaton::build(expanded, starts, budget);
  if (!automaton) return nullptr;
  return std::unique_ptr<const LalrTables>(new LalrTables(syntax, expanded, std::move(starts), std::move(*automaton)));
}

LalrTables::LalrTables(const Syntax& syntax, const Grammar& grammar, std::vector<SymbolId> starts,
                       LrAutomaton automaton)
    : syntax_(syntax), grammar_(grammar), starts_(std::move(starts)), automaton_(std::move(automaton)) {}

const Rule* LalrTables::rule_of(uint32_t reduction) const {
  return &syntax_.rules[grammar_.symbol(grammar_.production(automaton_.production(reduction)).lhs).rule];
}

int LalrTables::priority_of(uint32_t reduction) const {
  const Symbol& lhs = grammar_.symbol(grammar_.production(automaton_.production(reduction)).lhs);
  return lhs.is_helper() ? 0 : syntax_.rules[lhs.rule].priority.value_or(0);
}

bool LalrTables::has_unsettled_conflict() const {
  std::vector<uint32_t> reductions;
  // The terminals that reductions of a higher priority, and of the present one, have claimed.
  BitMatrix claimed(2, grammar_.terminal_count());
  for (const LrState state : automaton_.states()) {
    if (automaton_.reductions(state).size() < 2) continue;
    reductions.clear();
    // A half-typed rule must not change the lexer.
    for (const uint32_t reduction : automaton_.reductions(state)) {
      if (!rule_of(reduction)->damaged) reductions.push_back(reduction);
    }
    std::ranges::sort(reductions, std::greater(), [&](uint32_t reduction) { return priority_of(reduction); });
    const Bits higher = claimed[0];
    const Bits equal = claimed[1];
    std::ranges::fill(higher, 0);
    std::ranges::fill(equal, 0);
    for (size_t index = 0; index < reductions.size(); ++index) {
      if (index > 0 && priority_of(reductions[index]) != priority_of(reductions[index - 1])) unite(higher, equal);
      const ConstBits look_ahead = automaton_.look_ahead(reductions[index]);
      for (size_t word = 0; word < equal.size(); ++word) {
        if ((look_ahead[word] & equal[word] & ~higher[word]) != 0) return true;
      }
      unite(equal, look_ahead);
    }
  }
  return false;
}

LalrRun::LalrRun(const LalrTables& tables, SymbolId start)
    : tables_(tables),
      stack_{static_cast<LrState>(std::ranges::find(tables.starts_, start) - tables.starts_.begin())} {}

void LalrRun::find_allowed(Bits terminals) const {
  const LrAutomaton& automaton = tables_.automaton_;
  const ConstBits shifts = automaton.shifts(stack_.back());
  std::ranges::copy(shifts, terminals.begin());
  for (const uint32_t reduction : automaton.reductions(stack_.back())) {
    unite(terminals.first(shifts.size()), automaton.look_ahead(reduction));
  }
}

bool LalrRun::feed(SymbolId terminal) {
  const LrAutomaton& automaton = tables_.automaton_;
  // In a cyclic grammar the reductions may never end.
  for (size_t left = (stack_.size() + 1) * tables_.grammar_.production_count(); left > 0; --left) {
    const LrState state = stack_.back();
    uint32_t chosen = kNone;
    for (const uint32_t reduction : automaton.reductions(state)) {
      if (!has_bit(automaton.look_ahead(reduction), terminal)) continue;
      has_met_conflict_ |= chosen != kNone;
      if (chosen == kNone || tables_.priority_of(reduction) > tables_.priority_of(chosen)) chosen = reduction;
    }
    if (has_bit(automaton.shifts(state), terminal)) {
      has_met_conflict_ |= chosen != kNone;
      stack_.push_back(automaton.go(state, terminal));
      return true;
    }
    if (chosen == kNone) return false;
    const Production& production = tables_.grammar_.production(automaton.production(chosen));
    stack_.resize(stack_.size() - production.length);
    stack_.push_back(automaton.go(stack_.back(), production.lhs));
  }
  return false;
}

}  // namespace earley::lark
