#include "engine/grammar/lr/tables.h"

#include <algorithm>
#include <cassert>

#include "engine/grammar/lr/item_order.h"

namespace earley::inline grammar {

std::shared_ptr<const LrTables> LrTables::build(const Grammar& grammar, std::vector<SymbolId> starts,
                                                const LrRecipe& recipe, const std::stop_token& stop) {
  StepBudget budget(recipe.method > LrMethod::Lalr ? kMaxSplitLrSteps : kMaxLrSteps, stop);
  auto automaton = LrAutomaton::build(grammar, starts, budget, recipe.unproductive, recipe.method, recipe.look_aheads);
  if (!automaton) return nullptr;
  return std::make_shared<const LrTables>(grammar, std::move(starts), recipe, std::move(*automaton));
}

LrTables::LrTables(const Grammar& grammar, std::vector<SymbolId> starts, LrRecipe recipe, LrAutomaton automaton)
    : grammar_(grammar),
      starts_(std::move(starts)),
      recipe_(std::move(recipe)),
      automaton_(std::move(automaton)),
      actions_(grammar, automaton_) {
  if (recipe_.follows_item_order && has_choices()) item_places_ = places_among_items(grammar, automaton_);
}

LrState LrTables::start_state(SymbolId start) const {
  const auto found = std::ranges::find(starts_, start);
  assert(found != starts_.end());
  return found - starts_.begin();
}

void LrTables::find_allowed(LrState state, Bits terminals) const {
  const ConstBits shifts = actions_.shifts(state);
  std::ranges::copy(shifts, terminals.begin());
  for (const uint32_t reduction : automaton_.reductions(state)) {
    unite(terminals.first(shifts.size()), actions_.look_ahead(reduction));
  }
}

int LrTables::priority_of(Move reduction) const {
  return recipe_.priorities.empty() ? 0 : recipe_.priorities[grammar_.production(reduction.production).lhs];
}

void LrTables::find_moves(uint32_t row, SymbolId terminal, std::vector<Move>& moves) const {
  moves.clear();
  if (terminal == kEndOfInput && automaton_.accepts(row)) {
    moves.push_back({Move::Kind::Accept});
  } else if (has_bit(actions_.shifts(row), terminal)) {
    moves.push_back({Move::Kind::Read});
  }
  const auto shifts = static_cast<ptrdiff_t>(moves.size());
  for (const uint32_t reduction : automaton_.reductions(row)) {
    if (has_bit(actions_.look_ahead(reduction), terminal)) {
      moves.push_back({Move::Kind::Apply, automaton_.production(reduction)});
    }
  }
  if (moves.size() < 2) return;
  const auto item_place = [&](Move move) -> uint32_t {
    for (const uint32_t reduction : item_places_.empty() ? IdRange<>() : automaton_.reductions(row)) {
      if (automaton_.production(reduction) == move.production) return item_places_[reduction];
    }
    return 0;
  };
  std::ranges::sort(moves.begin() + shifts, moves.end(), {}, [&](Move move) {
    return std::tuple(-int64_t{priority_of(move)}, item_place(move), place_in_text(grammar_, move.production),
                      move.production);
  });
}

uint32_t LrTables::pops(Move move) const {
  return move.kind == Move::Kind::Apply ? grammar_.production(move.production).length : 0;
}

void LrTables::push(Move move, uint32_t top, SymbolId terminal, Stack& stack) const {
  assert(top < automaton_.state_count());
  stack.push_back(
      automaton_.go(top, move.kind == Move::Kind::Apply ? grammar_.production(move.production).lhs : terminal));
}

bool LrTables::hurry(SymbolId terminal, Stack& stack) const {
  // The slow way notices a parser that goes round for ever.
  constexpr size_t kMostReductionsInAHurry = 100;
  for (size_t left = kMostReductionsInAHurry; left > 0; --left) {
    const LrState state = stack.back();
    const bool shifts = has_bit(actions_.shifts(state), terminal);
    ProductionId reduced = kNone;
    for (const uint32_t reduction : automaton_.reductions(state)) {
      if (!has_bit(actions_.look_ahead(reduction), terminal)) continue;
      if (shifts || reduced != kNone) return false;
      reduced = automaton_.production(reduction);
    }
    if (reduced == kNone) {
      if (shifts) stack.push_back(automaton_.go(state, terminal));
      return shifts;
    }
    stack.resize(stack.size() - grammar_.production(reduced).length);
    stack.push_back(automaton_.go(stack.back(), grammar_.production(reduced).lhs));
  }
  return false;
}

std::vector<Conflict> LrTables::conflicts_among(LrState state, SymbolId terminal, std::span<const Move> moves) const {
  const bool shifts = moves[0].kind != Move::Kind::Apply;
  const std::span<const Move> reductions = moves.subspan(shifts ? 1 : 0);
  const bool by_priority = !recipe_.priorities.empty();
  if (by_priority && reductions.size() > 1 && priority_of(reductions[0]) == priority_of(reductions[1])) {
    return {{state, terminal, {reductions[0], reductions[1]}}};
  }
  std::vector<Conflict> conflicts;
  if (shifts) conflicts.push_back({state, terminal, {moves[0], reductions[0]}});
  if (by_priority) return conflicts;
  for (const Move later : reductions.subspan(1)) conflicts.push_back({state, terminal, {reductions[0], later}});
  return conflicts;
}

void LrTables::for_each_conflict(const std::function<bool(const Conflict&)>& visit) const {
  std::vector<Move> moves;
  for (const LrState state : actions_.states_in_conflict()) {
    for (const SymbolId terminal : grammar_.terminals()) {
      find_moves(state, terminal, moves);
      if (moves.size() > 1 && !std::ranges::all_of(conflicts_among(state, terminal, moves), visit)) return;
    }
  }
}

std::optional<ConflictCounts> LrTables::counts() const {
  if (recipe_.priorities.empty()) return actions_.counts();
  ConflictCounts counts;
  for_each_conflict([&](const Conflict& conflict) {
    ++(conflict.has_shift() ? counts.shift_reduce : counts.reduce_reduce);
    return true;
  });
  return counts;
}

std::vector<ItemId> LrTables::items_behind(uint32_t row, SymbolId terminal, Move move) const {
  std::vector<ItemId> items;
  if (move.kind == Move::Kind::Apply) {
    items.emplace_back(grammar_.production(move.production).first_item + pops(move));
  } else if (move.kind == Move::Kind::Read) {
    for (const ItemId item : automaton_.kernel(automaton_.go(row, terminal))) items.emplace_back(item - 1);
  }
  return items;
}

std::string_view LrTables::name_of(const Conflict& conflict) const {
  return conflict.has_shift() ? "shift/reduce" : "reduce/reduce";
}

std::shared_ptr<const LrTables> LrTableCache::get(std::vector<SymbolId> starts, const LrRecipe& recipe,
                                                  const std::stop_token& stop) const {
  const std::pair key{recipe.method, starts};
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = tables_.find(key); found != tables_.end()) return found->second;
  }
  // Built without the lock, so that a request never waits for tables that the search is building.
  std::shared_ptr<const LrTables> built = LrTables::build(grammar_, std::move(starts), recipe, stop);
  if (!built && stop.stop_requested()) return nullptr;
  const std::lock_guard lock(mutex_);
  return tables_.try_emplace(key, std::move(built)).first->second;
}

}  // namespace earley::inline grammar
