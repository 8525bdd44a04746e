#include "engine/notations/antlr/parser/lookahead_table.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "engine/base/graph.h"
#include "engine/notations/antlr/parser/call_stacks.h"

namespace earley::antlr {

namespace {

/// How often ANTLR lets one call be on a stack.
constexpr uint32_t kDeepestRecursion = 4;

/// One way of a decision, followed to some place.
struct Strand {
  uint32_t place;
  uint32_t way;
  uint32_t stack = CallStacks::kEmpty;
  /// The guard that it passed before the first letter, or kNone. Target code counts before any other.
  uint32_t guard = kNone;

  auto operator<=>(const Strand&) const = default;
};

using Strands = std::vector<Strand>;

class TableBuilder {
 public:
  TableBuilder(const Network& network, const LetterClasses& classes, const Decision& decision, uint32_t most_letters,
               StepBudget& budget)
      : network_(network), classes_(classes), decision_(decision), most_letters_(most_letters), budget_(budget) {}

  LookaheadTable build() {
    Strands first;
    for (uint32_t way = 0; way < decision_.ways.size(); ++way) {
      first.push_back({decision_.ways[way].place, way});
      table_.lost_to.push_back(way);
    }
    table_.states.emplace_back();
    pending_.push_back({0, 0, advanced(first, true)});
    for (size_t next = 0; next < pending_.size() && table_.is_regular() && !budget_.exhausted(); ++next) {
      expand(std::exchange(pending_[next], {}));
    }
    std::vector<Graph::Edge> edges;
    for (uint32_t state = 0; state < table_.states.size(); ++state) {
      for (const LookaheadTable::Edge& edge : table_.states[state].edges) edges.emplace_back(state, edge.state);
    }
    table_.has_cycle = std::ranges::count(components_of(Graph(table_.states.size(), edges)).on_cycle, true) > 0;
    return std::move(table_);
  }

  /// A predicate stands before the first letter of some way.
  bool sees_predicate = false;

 private:
  using Step = Place::Kind;
  using Ways = std::set<uint32_t>;

  static constexpr uint64_t kStepsPerStrand = 20;

  struct Pending {
    uint32_t state;
    uint32_t letters;
    /// Those that go on.
    Strands strands;
  };

  static Ways ways_of(const Strands& strands) {
    Ways ways;
    for (const Strand& strand : strands) ways.insert(strand.way);
    return ways;
  }

  /// All the places that the strands reach without reading.
  Strands advanced(const Strands& strands, bool is_first) {
    // With each strand, whether the predicates that it meets still count.
    std::vector<std::pair<Strand, bool>> pending;
    for (const Strand& strand : strands) pending.emplace_back(strand, is_first);
    std::set<Strand> reached;
    while (!pending.empty() && table_.is_regular() && budget_.spend(kStepsPerStrand)) {
      Strand strand = pending.back().first;
      const bool collects = pending.back().second;
      pending.pop_back();
      if (!reached.insert(strand).second) continue;
      const Place& place = network_.places[strand.place];
      if (place.is_guard() && collects) collect(strand);
      const auto go = [&](uint32_t next, uint32_t stack) {
        pending.emplace_back(Strand{next, strand.way, stack, strand.guard}, collects && place.kind != Step::Action);
      };
      if (place.kind == Step::Choose) {
        for (const Decision::Way& way : network_.decisions[place.value].ways) go(way.place, strand.stack);
      } else if (place.kind == Step::Call) {
        if (may_call(strand)) go(network_.routines[place.value].start, stacks_.push(strand.stack, strand.place));
      } else if (place.kind == Step::Return && strand.stack != CallStacks::kEmpty) {
        go(network_.places[stacks_.top(strand.stack)].next, stacks_.pop(strand.stack));
      } else if (place.kind == Step::Return) {
        const Routine& routine = network_.routines[place.value];
        for (const uint32_t call : routine.callers) go(network_.places[call].next, strand.stack);
        if (routine.callers.empty()) go(routine.after, strand.stack);
      } else if (place.kind != Step::Read && place.kind != Step::End) {
        go(place.next, strand.stack);
      }
    }
    return {reached.begin(), reached.end()};
  }

  /// A `( … )=>` counts only at the very start of a way.
  void collect(Strand& strand) {
    sees_predicate = true;
    const bool starts_way = strand.way != decision_.exit && strand.place == decision_.ways[strand.way].place &&
                            strand.place != decision_.join;
    if (network_.places[strand.place].kind == Step::Predicate || (starts_way && strand.guard == kNone))
      strand.guard = strand.place;
  }

  bool may_call(const Strand& strand) {
    const uint32_t depth = stacks_.count(strand.stack, strand.place);
    const bool is_known = std::ranges::count(table_.recursions, strand.way, &LookaheadTable::Recursion::way) > 0;
    if (depth == 1 && most_letters_ == 0 && !is_known) table_.recursions.push_back({strand.way, strand.place});
    if (depth >= kDeepestRecursion) overflow_ = {strand.way, strand.place};
    return depth < kDeepestRecursion;
  }

  void expand(const Pending& from) {
    if (decision_.is_lazy && network_.tokens != kNone && stop_at_token_end(from)) return;
    std::map<uint32_t, Strands> moved;
    for (const Strand& strand : from.strands) {
      const Place& place = network_.places[strand.place];
      if (place.kind != Step::Read || !budget_.spend(classes_.in(place.value).size())) continue;
      for (const uint32_t letters : classes_.in(place.value))
        moved[letters].push_back({place.next, strand.way, strand.stack, strand.guard});
    }
    // Where the first letter decides, ANTLR does not ask whether each way has one.
    const auto decides = [](const auto& entry) { return ways_of(entry.second).size() == 1; };
    const bool is_plain =
        from.state == 0 && most_letters_ <= 1 && !sees_predicate && std::ranges::all_of(moved, decides);
    if (is_plain) std::ranges::fill(table_.lost_to, kNone);
    std::map<Strands, uint32_t> targets;
    for (const auto& [letters, strands] : moved) {
      const auto [target, is_new] = targets.try_emplace(strands);
      if (is_new) target->second = state_after(strands, from.letters + 1);
      table_.states[from.state].edges.push_back({letters, target->second});
    }
    if (is_plain || !targets.empty() || !table_.states[from.state].trials.empty() || from.strands.empty()) return;
    table_.is_undecided_at_end = true;
    take(from.state, *ways_of(from.strands).begin());
  }

  /// A lazy loop in a token ends as soon as the token can.
  bool stop_at_token_end(const Pending& from) {
    Ways ending;
    for (const Strand& strand : from.strands) {
      const Place& place = network_.places[strand.place];
      if (place.kind == Step::Read && network_.reads(place, kEndLetter)) ending.insert(strand.way);
    }
    if (ending.empty()) return false;
    take(from.state,
         decision_.kind == Decision::Kind::Loop && ending.contains(decision_.exit) ? decision_.exit : *ending.begin());
    return true;
  }

  void take(uint32_t state, uint32_t way) {
    table_.states[state].way = way;
    table_.lost_to[way] = kNone;
  }

  uint32_t state_after(const Strands& moved, uint32_t letters) {
    overflow_.reset();
    Strands strands = ways_of(moved).size() == 1 ? moved : advanced(moved, false);
    std::vector<uint32_t> gates = gates_of(strands);
    // One state serves for all that have decided for the same way.
    if (ways_of(strands).size() == 1 && gates.empty()) strands = {{kNone, strands[0].way}};
    const auto [known, is_new] =
        numbers_.try_emplace({most_letters_ == 0 ? 0 : letters, strands}, table_.states.size());
    if (!is_new) return known->second;
    const uint32_t state = known->second;
    table_.states.emplace_back();
    if (ways_of(strands).size() > 1) {
      const bool must_decide = overflow_ || letters == most_letters_;
      settle(state, must_decide ? ways_of(strands) : conflicting_ways(strands), strands);
    }
    const Ways left = ways_of(strands);
    if (left.size() == 1 && table_.states[state].trials.empty()) {
      take(state, *left.begin());
    } else if (!left.empty()) {
      std::erase_if(gates, [&](uint32_t gate) { return network_.places[gate].kind != Step::Predicate; });
      pending_.push_back({state, letters, std::move(strands)});
    }
    if (table_.states[state].trials.empty()) table_.states[state].gates = std::move(gates);
    return state;
  }

  /// `{…}?=>` and `( … )=>` are asked even where there is no conflict.
  std::vector<uint32_t> gates_of(const Strands& strands) const {
    std::set<uint32_t> gates;
    for (const Strand& strand : strands) {
      if (strand.guard == kNone) return {};
      const Place& guard = network_.places[strand.guard];
      if (guard.kind != Step::Lookahead && (guard.kind != Step::Predicate || guard.value == 0)) return {};
      gates.insert(strand.guard);
    }
    return {gates.begin(), gates.end()};
  }

  /// The ways that have come to one place with stacks that may be the same. Tokens conflict only at their end.
  Ways conflicting_ways(const Strands& strands) {
    Ways ways;
    for (auto one = strands.begin(); one != strands.end(); ++one) {
      if (decision_.kind == Decision::Kind::Tokens && network_.places[one->place].kind != Step::End) continue;
      for (auto other = one + 1; other != strands.end() && other->place == one->place && budget_.spend(1); ++other) {
        if (one->way != other->way && stacks_.agree(one->stack, other->stack)) ways.insert({one->way, other->way});
      }
    }
    return ways;
  }

  /// Leaves it to predicates if all but one of the ways have some. Otherwise the first way wins.
  void settle(uint32_t state, const Ways& ways, Strands& strands) {
    if (ways.empty()) return;
    std::map<uint32_t, std::set<uint32_t>> guards;
    for (const Strand& strand : strands) {
      if (ways.contains(strand.way)) guards[strand.way].insert(strand.guard);
    }
    const auto is_bare = [](const auto& entry) { return entry.second.contains(kNone); };
    if (std::ranges::count_if(guards, is_bare) <= 1) {
      for (const auto& entry : guards) {
        table_.states[state].trials.push_back({entry.first});
        if (!is_bare(entry)) table_.states[state].trials.back().guards.assign(entry.second.begin(), entry.second.end());
        table_.lost_to[entry.first] = kNone;
      }
      std::erase_if(strands, [&](const Strand& strand) { return ways.contains(strand.way); });
      return;
    }
    if (overflow_) table_.overflow = overflow_;
    const uint32_t winner = decision_.is_lazy && ways.contains(decision_.exit) ? decision_.exit : *ways.begin();
    for (const uint32_t way : ways) {
      if (table_.lost_to[way] == way) table_.lost_to[way] = winner;
    }
    table_.states[state].drops_a_way = true;
    std::erase_if(strands, [&](const Strand& strand) { return strand.way != winner && ways.contains(strand.way); });
  }

  const Network& network_;
  const LetterClasses& classes_;
  const Decision& decision_;
  uint32_t most_letters_;
  StepBudget& budget_;
  LookaheadTable table_;
  CallStacks stacks_;
  std::map<std::pair<uint32_t, Strands>, uint32_t> numbers_;
  std::vector<Pending> pending_;
  /// In the state in hand.
  std::optional<LookaheadTable::Recursion> overflow_;
};

}  // namespace

LookaheadTable lookahead_table(const Network& network, const LetterClasses& classes, uint32_t number,
                               StepBudget& budget) {
  const Decision& decision = network.decisions[number];
  TableBuilder builder(network, classes, decision, decision.most_letters, budget);
  LookaheadTable table = builder.build();
  // With predicates to fall back on, ANTLR makes do with one letter.
  if (table.is_regular() || !builder.sees_predicate) return table;
  return TableBuilder(network, classes, decision, 1, budget).build();
}

}  // namespace earley::antlr
