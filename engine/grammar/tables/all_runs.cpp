#include "engine/grammar/tables/all_runs.h"

#include <algorithm>

namespace earley::inline grammar {

namespace {

constexpr uint64_t kStepsPerPoint = 25;
/// Empty rules, and left recursion under LL, can grow a stack without end. Runs with deeper stacks are not followed.
constexpr uint32_t kStackEntriesPerToken = 4;
constexpr uint32_t kSpareStackEntries = 32;

}  // namespace

AllRuns::AllRuns(const ParserTables& tables, SymbolId start, std::span<const SymbolId> tokens, StepBudget& budget)
    : tables_(tables), tokens_(tokens.begin(), tokens.end()) {
  points_.add(std::array<uint32_t, 2>{stack_with(kNone, tables.first_stack(start)), 0});
  for (uint32_t point = 0; point < points_.size(); ++point) {
    first_step_.push_back(steps_.size());
    if (!budget.exhausted()) add_steps(point);
    budget.charge(kStepsPerPoint * (steps_.size() - first_step_.back()));
  }
  first_step_.push_back(steps_.size());
  find_ways_to_accept();
  find_forks();
}

uint32_t AllRuns::stack_with(uint32_t below, std::span<const uint32_t> values) {
  for (const uint32_t value : values) {
    const auto added = entry_numbers_.add(std::array{below, value});
    if (added.is_new) entries_.push_back({below, value, below == kNone ? 0 : entries_[below].depth + 1});
    below = added.id;
  }
  return below;
}

void AllRuns::add_steps(uint32_t point) {
  const uint32_t stack = points_[point][0];
  const uint32_t position = points_[point][1];
  const SymbolId terminal = terminal_at(position);
  if (entries_[stack].depth > kSpareStackEntries + kStackEntriesPerToken * tokens_.size()) return;
  std::vector<Move> moves;
  tables_.find_moves(entries_[stack].value, terminal, moves);
  ParserTables::Stack pushed;
  for (const Move move : moves) {
    steps_.push_back({point, kNone, move});
    if (move.kind == Move::Kind::Accept) continue;
    uint32_t kept = stack;
    for (uint32_t pops = tables_.pops(move); pops > 0; --pops) kept = entries_[kept].below;
    pushed.clear();
    tables_.push(move, entries_[kept].value, terminal, pushed);
    const bool goes_on = move.kind == Move::Kind::Read && terminal != kEndOfInput;
    const auto added = points_.add(std::array{stack_with(kept, pushed), position + (goes_on ? 1 : 0)});
    if (added.is_new) way_in_.push_back(steps_.size() - 1);
    steps_.back().to = added.id;
  }
}

void AllRuns::find_ways_to_accept() {
  std::vector<Graph::Edge> edges;
  std::vector<uint32_t> pending;
  for (uint32_t step = 0; step < steps_.size(); ++step) {
    if (steps_[step].to == kNone) pending.push_back(step);
    if (steps_[step].to != kNone) edges.emplace_back(steps_[step].to, step);
  }
  const Graph steps_into(points_.size(), edges);
  way_on_.assign(points_.size(), kNone);
  for (size_t next = 0; next < pending.size(); ++next) {
    const uint32_t point = steps_[pending[next]].from;
    if (way_on_[point] != kNone) continue;
    way_on_[point] = pending[next];
    pending.insert(pending.end(), steps_into[point].begin(), steps_into[point].end());
  }
}

void AllRuns::find_forks() {
  for (uint32_t point = 0; point < points_.size(); ++point) {
    const IdRange<> steps{first_step_[point], first_step_[point + 1]};
    if (steps.size() < 2 || way_on_[point] == kNone) continue;
    const uint32_t position = points_[point][1];
    Fork& fork = forks_.emplace_back(
        Fork{point, entries_[points_[point][0]].value, position, terminal_at(position), {}, steps_[steps.first].move});
    for (const uint32_t step : steps) {
      if (is_good(steps_[step])) fork.good_moves.push_back(steps_[step].move);
    }
  }
}

const AllRuns::Fork* AllRuns::wrong_turn() const {
  uint32_t point = 0;
  // The preferred moves may go round in a circle.
  for (size_t left = points_.size(); left > 0 && point != kNone && way_on_[point] != kNone; --left) {
    const Step& preferred = steps_[first_step_[point]];
    if (!is_good(preferred)) return &*std::ranges::lower_bound(forks_, point, {}, &Fork::point);
    point = preferred.to;
  }
  return nullptr;
}

std::vector<Move> AllRuns::run_through(const Fork& fork, Move move) const {
  std::vector<Move> moves;
  for (uint32_t step = way_in_[fork.point]; step != kNone; step = way_in_[steps_[step].from]) {
    moves.push_back(steps_[step].move);
  }
  std::ranges::reverse(moves);
  const Step* step = &steps_[first_step_[fork.point]];
  while (step->move != move) ++step;
  for (; step->to != kNone; step = &steps_[way_on_[step->to]]) moves.push_back(step->move);
  return moves;
}

}  // namespace earley::inline grammar
