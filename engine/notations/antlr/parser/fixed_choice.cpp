#include "engine/notations/antlr/parser/fixed_choice.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace earley::antlr {

namespace {

/// ANTLR writes a table with no cycle and fewer states than this as nested `if`s.
constexpr size_t kMostInlineStates = 60;
/// Trials inside trials, each of which takes some of our own stack.
constexpr size_t kMaxTrialDepth = 500;

class FixedWalker final : public Walker {
 public:
  FixedWalker(const Machine& machine, std::span<const Letter> letters, StepBudget& budget)
      : Walker(machine.network, letters, budget), machine_(machine) {}

  void start_on(std::span<const Letter> letters) override {
    Walker::start_on(letters);
    trials_.clear();
  }

 private:
  uint32_t choose(uint32_t number, uint32_t position, std::span<Frame> /*stack*/) override {
    const Decision& decision = network_.decisions[number];
    if (decision.kind != Decision::Kind::FirstRound) return look_ahead(number, position);
    const uint32_t way = look_ahead(decision.loop, position);
    return way < decision.ways.size() ? way : kNone;
  }

  uint32_t look_ahead(uint32_t number, uint32_t position) {
    const Decision& decision = network_.decisions[number];
    if (decision.ways.size() == 1) return 0;
    const LookaheadTable* table = machine_.table_of(number, budget_);
    if (table == nullptr) return kNone;
    const LookaheadTable::State* state = table->states.data();
    for (uint32_t ahead = position; state->way == kNone && budget_.spend(1); ++ahead) {
      const LookaheadTable::State* next = after(*table, *state, letter_at(ahead), position);
      // In a token, the end stands for any letter that has no edge.
      if (next == nullptr && network_.tokens != kNone) next = after(*table, *state, kEndLetter, position);
      if (next == nullptr) {
        const auto taken =
            std::ranges::find_if(state->trials, [&](const auto& trial) { return holds(trial.guards, position); });
        if (taken != state->trials.end()) return taken->way;
        return table->states.size() < kMostInlineStates && !table->has_cycle ? decision.exit : kNone;
      }
      state = next;
      if (state->drops_a_way && depth_ == 0) last_doubt = number;
    }
    return state->way;
  }

  const LookaheadTable::State* after(const LookaheadTable& table, const LookaheadTable::State& state, Letter letter,
                                     uint32_t start) {
    const uint32_t wanted = machine_.classes.of(letter);
    const auto edge = std::ranges::lower_bound(state.edges, wanted, {}, &LookaheadTable::Edge::letter_class);
    if (edge == state.edges.end() || edge->letter_class != wanted) return nullptr;
    return holds(table.states[edge->state].gates, start) ? &table.states[edge->state] : nullptr;
  }

  bool holds(const std::vector<uint32_t>& guards, uint32_t position) {
    return guards.empty() || std::ranges::any_of(guards, [&](uint32_t guard) { return holds(guard, position); });
  }

  bool holds(uint32_t guard, uint32_t position) {
    const Place& place = network_.places[guard];
    if (place.kind == Place::Kind::Predicate) {
      meet_predicate(guard);
      return true;
    }
    const uint64_t key = uint64_t{place.value} << 32 | position;
    if (const auto known = trials_.find(key); known != trials_.end()) return known->second;
    if (depth_ == kMaxTrialDepth) return budget_.afford(UINT64_MAX);
    ++depth_;
    const bool has_matched = walk(place.value, position, nullptr).has_matched;
    --depth_;
    return trials_[key] = has_matched;
  }

  const Machine& machine_;
  /// By routine and position.
  std::unordered_map<uint64_t, bool> trials_;
  size_t depth_ = 0;
};

}  // namespace

const LookaheadTable* Machine::table_of(uint32_t decision, StepBudget& budget) const {
  if (const std::lock_guard lock(mutex_); tables_[decision]) return tables_[decision].get();
  auto built = std::make_unique<const LookaheadTable>(lookahead_table(network, classes, decision, budget));
  if (budget.exhausted()) return nullptr;
  const std::lock_guard lock(mutex_);
  if (!tables_[decision]) tables_[decision] = std::move(built);
  return tables_[decision].get();
}

std::unique_ptr<Walker> make_fixed_walker(const Machine& machine, std::span<const Letter> letters, StepBudget& budget) {
  return std::make_unique<FixedWalker>(machine, letters, budget);
}

}  // namespace earley::antlr
