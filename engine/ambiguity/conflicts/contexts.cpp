#include "engine/ambiguity/conflicts/contexts.h"

#include <algorithm>
#include <queue>

#include "engine/ambiguity/candidate.h"
#include "engine/base/sequence_set.h"

namespace earley::inline ambiguity {

namespace {

constexpr uint64_t kStepsPerSearchNode = 30;
constexpr uint64_t kStepsPerTransition = 4;

/// The least first, and among equals the one that came first.
template <typename Value>
class Agenda {
 public:
  bool empty() const { return queue_.empty(); }
  void push(uint64_t cost, Value value) {
    queue_.emplace(cost, values_.size());
    values_.push_back(std::move(value));
  }
  /// The cost, and the number by which `at` still gives the value.
  std::pair<uint64_t, size_t> pop() {
    const auto least = queue_.top();
    queue_.pop();
    return least;
  }
  const Value& at(size_t number) const { return values_[number]; }

 private:
  std::priority_queue<std::pair<uint64_t, size_t>, std::vector<std::pair<uint64_t, size_t>>, std::greater<>> queue_;
  std::vector<Value> values_;
};

}  // namespace

std::span<const SymbolId> rest_of(const Grammar& grammar, ItemId item) {
  return grammar.rhs(grammar.production_of(item)).subspan(grammar.dot_of(item));
}

ContextFinder::ContextFinder(const LrTables& tables, std::span<const SymbolId> banned, StepBudget& budget)
    : tables_(tables),
      grammar_(tables.grammar()),
      automaton_(tables.automaton()),
      shortest_(grammar_, banned),
      uses_(uses_of_symbols(grammar_)),
      symbol_before_(automaton_.state_count(), kNone),
      distances_(automaton_.state_count(), kNever),
      reached_from_(automaton_.state_count(), kNone) {
  measure_from_starts();
  for (const LrState state : automaton_.states())
    budget.charge(kStepsPerTransition * automaton_.transitions(state).size());
}

bool ContextFinder::sees_all() const {
  for (const ProductionId id : grammar_.productions()) {
    const uint64_t length = shortest_.length(grammar_.rhs(id));
    if (length > kMaxWitnessTokens && length != kNever) return false;
  }
  return true;
}

void ContextFinder::measure_from_starts() {
  std::vector<Graph::Edge> backwards;
  Agenda<LrState> agenda;
  for (LrState start = 0; start < tables_.starts().size(); ++start) agenda.push(distances_[start] = 0, start);
  while (!agenda.empty()) {
    const auto [distance, number] = agenda.pop();
    const LrState state = agenda.at(number);
    if (distance > distances_[state]) continue;
    for (const auto& [symbol, target] : automaton_.transitions(state)) {
      if (shortest_.length(symbol) > kMaxWitnessTokens) continue;
      if (grammar_.is_terminal(symbol) && !has_bit(tables_.actions().shifts(state), symbol)) continue;
      backwards.emplace_back(target, state);
      symbol_before_[target] = symbol;
      if (distance + shortest_.length(symbol) >= distances_[target]) continue;
      agenda.push(distances_[target] = distance + shortest_.length(symbol), target);
      reached_from_[target] = state;
    }
  }
  predecessors_ = Graph(automaton_.state_count(), backwards);
}

const ContextFinder::Openings& ContextFinder::openings_of(SymbolId terminal) {
  Openings& openings = openings_[terminal];
  if (!openings.lengths.empty()) return openings;
  openings = {std::vector(grammar_.symbol_count(), kNever), std::vector<ItemId>(grammar_.symbol_count(), kNone)};
  Agenda<SymbolId> agenda;
  if (shortest_.length(terminal) != kNever) agenda.push(openings.lengths[terminal] = 1, terminal);
  while (!agenda.empty()) {
    const auto [length, number] = agenda.pop();
    if (length > openings.lengths[agenda.at(number)]) continue;
    for (const ItemId item : uses_[agenda.at(number)]) {
      const ProductionId production = grammar_.production_of(item);
      const SymbolId lhs = grammar_.production(production).lhs;
      if (shortest_.length(grammar_.rhs(production).first(grammar_.dot_of(item))) > 0) continue;
      const uint64_t rest = shortest_.length(rest_of(grammar_, item + 1));
      if (rest > kMaxWitnessTokens || length + rest >= openings.lengths[lhs]) continue;
      agenda.push(openings.lengths[lhs] = length + rest, lhs);
      openings.items[lhs] = item;
    }
  }
  return openings;
}

std::pair<uint64_t, size_t> ContextFinder::best_opening(std::span<const SymbolId> symbols, SymbolId terminal) {
  const Openings& openings = openings_of(terminal);
  std::pair<uint64_t, size_t> best{kNever, 0};
  for (size_t index = 0; index < symbols.size() && (index == 0 || shortest_.length(symbols[index - 1]) == 0); ++index) {
    if (openings.lengths[symbols[index]] == kNever) continue;
    const uint64_t rest = shortest_.length(symbols.subspan(index + 1));
    if (rest <= kMaxWitnessTokens) best = std::min(best, {openings.lengths[symbols[index]] + rest, index});
  }
  return best;
}

std::optional<ContextFinder::Form> ContextFinder::opened_with(std::span<const SymbolId> symbols, SymbolId terminal) {
  const auto [length, index] = best_opening(symbols, terminal);
  if (length == kNever) return std::nullopt;
  Form form(symbols.begin() + static_cast<ptrdiff_t>(index), symbols.end());
  while (form.front() != terminal) {
    const std::span<const SymbolId> inner = rest_of(grammar_, openings_of(terminal).items[form.front()]);
    form.insert(form.erase(form.begin()), inner.begin(), inner.end());
  }
  return form;
}

std::vector<ContextFinder::Ascent> ContextFinder::ascents(LrState state, Need need, SymbolId terminal) {
  const LrState after = automaton_.go(state, need.symbol);
  std::vector<Ascent> found;
  if (automaton_.accepts(after) && (!need.lacks_terminal || terminal == kEndOfInput))
    found.push_back({{}, kNone, true, 0});
  for (const ItemId item : automaton_.kernel(after)) {
    const Need above{grammar_.production(grammar_.production_of(item)).lhs, grammar_.dot_of(item) - 1,
                     need.lacks_terminal};
    const uint64_t length = shortest_.length(rest_of(grammar_, item));
    if (need.lacks_terminal ? length == 0 : length <= kMaxWitnessTokens) found.push_back({above, item, false, length});
    const uint64_t opened = need.lacks_terminal ? best_opening(rest_of(grammar_, item), terminal).first : kNever;
    if (opened != kNever) found.push_back({{above.symbol, above.pops, false}, item, true, opened});
  }
  return found;
}

ContextFinder::Prefix ContextFinder::prefix_to(LrState state) const {
  Prefix prefix;
  for (; state != kNone; state = reached_from_[state]) prefix.states.push_back(state);
  std::ranges::reverse(prefix.states);
  return prefix;
}

std::optional<ContextFinder::Prefix> ContextFinder::find_prefix(std::span<const LrState> ends,
                                                                std::span<const Need> needs, SymbolId terminal,
                                                                StepBudget& budget) {
  struct Node {
    LrState state;
    /// One that lacks nothing is left empty.
    std::array<Need, 2> needs;
    uint64_t length = 0;
    size_t from = SIZE_MAX;
  };
  Agenda<Node> agenda;
  const auto is_due = [](const Need& need) { return need.lacks_terminal && need.pops == 0; };
  const auto offer = [&](Node node) {
    for (Need& need : node.needs) need = need.lacks_terminal ? need : Need{};
    if (distances_[node.state] != kNever) agenda.push(node.length + distances_[node.state], node);
    budget.charge(kStepsPerSearchNode);
  };
  for (const LrState end : ends) offer({end, {needs.front(), needs.size() > 1 ? needs.back() : Need{}}});
  SequenceSet seen;
  while (!agenda.empty() && !budget.exhausted()) {
    const size_t number = agenda.pop().second;
    Node node = agenda.at(number);
    const auto [one, other] = node.needs;
    if (!seen.add(std::array<uint32_t, 5>{node.state, one.symbol, one.pops, other.symbol, other.pops}).is_new) continue;
    if (!one.lacks_terminal && !other.lacks_terminal) {
      Prefix prefix = prefix_to(node.state);
      for (; node.from != SIZE_MAX; node = agenda.at(node.from)) {
        // From a node with a need that is due, the search went upwards and not backwards.
        const Node& later = agenda.at(node.from);
        if (std::ranges::none_of(later.needs, is_due)) prefix.states.push_back(later.state);
      }
      for (const LrState state : std::span(prefix.states).subspan(1)) prefix.symbols.push_back(symbol_before_[state]);
      return prefix;
    }
    node.from = number;
    const auto due = std::ranges::find_if(node.needs, is_due);
    if (due != node.needs.end()) {
      for (const Ascent& ascent : ascents(node.state, *due, terminal)) {
        Node above = node;
        above.needs[due - node.needs.begin()] = ascent.need;
        above.length += ascent.length;
        offer(above);
      }
      continue;
    }
    for (Need& need : node.needs) --need.pops;
    node.length += shortest_.length(symbol_before_[node.state]);
    for (const LrState before : predecessors_[node.state]) offer({before, node.needs, node.length, number});
  }
  return std::nullopt;
}

std::optional<ContextFinder::Form> ContextFinder::find_rest(const Prefix& prefix, Need need, SymbolId terminal,
                                                            StepBudget& budget) {
  struct Node {
    /// Of the state below the need's symbol.
    uint32_t depth;
    Ascent ascent;
    size_t from = SIZE_MAX;
  };
  Agenda<Node> agenda;
  agenda.push(0, {static_cast<uint32_t>(prefix.states.size() - 1 - need.pops), {need}});
  SequenceSet seen;
  while (!agenda.empty() && budget.spend(kStepsPerSearchNode)) {
    const auto [length, number] = agenda.pop();
    Node node = agenda.at(number);
    if (node.ascent.need.symbol == kNone) {
      Form rest;
      for (node = agenda.at(node.from); node.from != SIZE_MAX; node = agenda.at(node.from)) {
        const std::span<const SymbolId> symbols = rest_of(grammar_, node.ascent.item);
        // What comes before the terminal is empty.
        const Form part = node.ascent.gives_terminal        ? *opened_with(symbols, terminal)
                          : node.ascent.need.lacks_terminal ? Form()
                                                            : Form(symbols.begin(), symbols.end());
        rest.insert(rest.begin(), part.begin(), part.end());
      }
      return rest;
    }
    need = node.ascent.need;
    if (!seen.add(std::array<uint32_t, 3>{node.depth, need.symbol, need.lacks_terminal}).is_new) continue;
    for (const Ascent& ascent : ascents(prefix.states[node.depth], need, terminal)) {
      agenda.push(length + ascent.length, {node.depth - ascent.need.pops, ascent, number});
      budget.charge(kStepsPerSearchNode);
    }
  }
  return std::nullopt;
}

}  // namespace earley::inline ambiguity
