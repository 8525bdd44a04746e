#include "engine/notations/antlr/parser/dead_alternatives.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>

#include "engine/base/step_budget.h"
#include "engine/frontend/wording.h"
#include "engine/grammar/relations.h"
#include "engine/notations/antlr/parser/call_stacks.h"
#include "engine/text/display.h"

namespace earley::antlr {

namespace {

constexpr uint64_t kMaxHidingSteps = 30'000'000;
// For one alternative. The visits also bound the depth of our own calls.
constexpr uint64_t kMaxHidingStepsOfWay = 200'000;
constexpr size_t kMaxHidingVisits = 1000;

/// Walks one way of a decision, and keeps all the places that the earlier ways can have reached on the same text.
///
///     value: name | ID ;   name: ID | 'self' ;
///
/// Before the second way's `ID`, the first way is at `ID` or `'self'` in `name`. After it, both have ended. So the
/// second way is hidden. A call is first stepped over as one symbol, which settles `e '+' e | e '+' e` without a look
/// into `e`.
class HidingProver {
 public:
  HidingProver(const Network& network, StepBudget& budget) : network_(network), budget_(budget) {}

  /// For each way, the earlier ways that hide it. Empty where that is not proved.
  std::vector<std::set<uint32_t>> hiders(const Decision& decision) {
    join_ = decision.join;
    std::vector<std::set<uint32_t>> all(decision.ways.size());
    Rivals earlier;
    for (uint32_t way = 0; way < decision.ways.size(); ++way) {
      if (way == decision.exit) continue;
      const uint32_t start = decision.ways[way].place;
      visits_ = 0;
      way_limit_ = budget_.spent() + kMaxHidingStepsOfWay;
      winners_.clear();
      assumed_.clear();
      if (!earlier.empty() && is_hidden(start, CallStacks::kEmpty, earlier) && binds_no_tighter(decision, way))
        all[way] = winners_;
      way_limit_ = budget_.spent() + kMaxHidingStepsOfWay;
      if (way + 1 < decision.ways.size())
        std::ranges::copy(advanced({{start, CallStacks::kEmpty, way}}), std::back_inserter(earlier));
    }
    return all;
  }

 private:
  using Step = Place::Kind;

  struct Rival {
    uint32_t place;
    uint32_t stack;
    uint32_t way;

    auto operator<=>(const Rival&) const = default;
  };
  using Rivals = std::vector<Rival>;

  static constexpr uint64_t kStepsPerRival = 10;

  /// An operator of a higher level is open in places where its rivals are not.
  bool binds_no_tighter(const Decision& decision, uint32_t way) const {
    const Place& own = network_.places[decision.ways[way].place];
    return own.kind != Step::Level || std::ranges::all_of(winners_, [&](uint32_t winner) {
             return network_.places[decision.ways[winner].place].value >= own.value;
           });
  }

  /// To stop early only loses rivals, so it proves nothing false.
  bool spend(uint64_t steps) { return budget_.spend(steps) && budget_.spent() < way_limit_; }

  bool has_ended(uint32_t place, uint32_t stack) const { return place == join_ && stack == CallStacks::kEmpty; }

  /// To where they read, call or end. A predicate may fail, so it ends a rival's claim.
  Rivals advanced(Rivals pending) {
    std::set<Rival> seen;
    Rivals waiting;
    while (!pending.empty() && spend(kStepsPerRival)) {
      const Rival rival = pending.back();
      pending.pop_back();
      if (!seen.insert(rival).second) continue;
      const Place& place = network_.places[rival.place];
      const bool is_done = has_ended(rival.place, rival.stack);
      if (is_done || place.kind == Step::Read || place.kind == Step::Call) waiting.push_back(rival);
      if (is_done || place.kind == Step::Read || place.kind == Step::Predicate) continue;
      for_each_step(rival.place, rival.stack, [&](uint32_t next, uint32_t stack) {
        pending.push_back({next, stack, rival.way});
      });
    }
    std::ranges::sort(waiting);
    return waiting;
  }

  /// For a place that reads nothing.
  template <typename Visit>
  void for_each_step(uint32_t at, uint32_t stack, const Visit& visit) {
    const Place& place = network_.places[at];
    if (place.kind == Step::Choose) {
      for (const Decision::Way& way : network_.decisions[place.value].ways) visit(way.place, stack);
    } else if (place.kind == Step::Call) {
      visit(network_.routines[place.value].start, stacks_.push(stack, at));
    } else if (place.kind == Step::Return) {
      visit(network_.places[stacks_.top(stack)].next, stacks_.pop(stack));
    } else {
      visit(place.next, stack);
    }
  }

  template <typename Takes>
  Rivals after(const Rivals& rivals, const Takes& takes) {
    Rivals moved;
    budget_.charge(rivals.size());
    for (const Rival& rival : rivals) {
      const Place& place = network_.places[rival.place];
      if (!has_ended(rival.place, rival.stack) && takes(place)) moved.push_back({place.next, rival.stack, rival.way});
    }
    return advanced(std::move(moved));
  }

  bool is_hidden(uint32_t at, uint32_t stack, const Rivals& rivals) {
    if (rivals.empty() || ++visits_ > kMaxHidingVisits || !spend(1)) return false;
    if (has_ended(at, stack)) {
      const auto winner =
          std::ranges::find_if(rivals, [&](const Rival& rival) { return has_ended(rival.place, rival.stack); });
      if (winner != rivals.end()) winners_.insert(winner->way);
      return winner != rivals.end();
    }
    const Place& place = network_.places[at];
    if (place.kind == Step::Read) return is_read_hidden(place, stack, rivals);
    // A loop that comes round to the same rivals shows nothing new.
    if (place.kind == Step::Choose && std::ranges::count(assumed_, std::tie(at, stack, rivals)) > 0) return true;
    if (place.kind == Step::Choose) assumed_.emplace_back(at, stack, rivals);
    if (place.kind == Step::Call) {
      const size_t assumptions = assumed_.size();
      const auto calls_it = [&](const Place& other) { return other.kind == Step::Call && other.value == place.value; };
      if (is_hidden(place.next, stack, after(rivals, calls_it))) return true;
      assumed_.resize(assumptions);
      if (stacks_.count(stack, at) > 0) return false;
    }
    bool holds = true;
    for_each_step(at, stack, [&](uint32_t next, uint32_t below) { holds = holds && is_hidden(next, below, rivals); });
    return holds;
  }

  bool is_read_hidden(const Place& place, uint32_t stack, const Rivals& rivals) {
    for (const auto& [first, last] : network_.letters[place.value]) {
      for (Letter letter = first; letter <= last; ++letter) {
        const auto reads_it = [&](const Place& other) {
          return other.kind == Step::Read && network_.reads(other, letter);
        };
        if (!is_hidden(place.next, stack, after(rivals, reads_it))) return false;
      }
    }
    return true;
  }

  const Network& network_;
  StepBudget& budget_;
  CallStacks stacks_;
  uint32_t join_ = kNone;
  // For the way in hand.
  uint64_t way_limit_ = 0;
  size_t visits_ = 0;
  std::set<uint32_t> winners_;
  std::vector<std::tuple<uint32_t, uint32_t, Rivals>> assumed_;
};

}  // namespace

void add_hidden_alternatives(const LoadedGrammar& loaded, const Network& network, const std::stop_token& stop,
                             std::vector<Diagnostic>& found) {
  const Syntax& syntax = loaded.syntax();
  const auto shown = [&](Location where) {
    return where.span.empty() ? "the empty one" : quoted_excerpt(spelling_at(syntax, where));
  };
  const auto warn = [&](Location where, std::string message) -> Diagnostic& {
    return found.emplace_back(Diagnostic{where, Severity::Warning, "dead-alternative", std::move(message)});
  };
  const auto is_on_purpose = [&](Location where) {
    return where.file != kMainFile || std::ranges::any_of(loaded.tags().ambiguous, [&](const RuleTag& tag) {
             return tag.rule != kNone && syntax.rules[tag.rule].definitions[0].whole.contains(where.span);
           });
  };
  for (const Location where : network.repeated_members) {
    if (!is_on_purpose(where))
      warn(where, fmt::format("This choice has {} already. Remove one of them.", shown(where)));
  }
  StepBudget budget(kMaxHidingSteps, stop);
  HidingProver prover(network, budget);
  for (const Decision& decision : network.decisions) {
    if (decision.ways.size() < (decision.exit == kNone ? 2 : 3) || is_on_purpose(decision.where)) continue;
    const std::vector<std::set<uint32_t>> hiders = prover.hiders(decision);
    for (uint32_t way = 0; way < hiders.size(); ++way) {
      if (hiders[way].empty()) continue;
      std::vector<std::string> names;
      std::vector<RelatedLocation> places;
      for (const uint32_t hider : hiders[way]) {
        names.push_back(shown(decision.ways[hider].where));
        places.push_back({decision.ways[hider].where, "This comes first."});
      }
      warn(decision.ways[way].where, fmt::format("ANTLR never takes this alternative: all that it matches is matched "
                                                 "first by {}. Move it up, or remove it.",
                                                 listed(names, "or", 3)))
          .related = std::move(places);
    }
  }
}

void add_alternatives_behind_eof(const LoadedGrammar& loaded, std::vector<Diagnostic>& found) {
  const Grammar& grammar = loaded.grammar();
  const std::vector<bool> avoids_eof = deriving_symbols(grammar, {kEndOfInput + 1, grammar.terminal_count()});
  const std::vector<bool> needs_no_token = deriving_symbols(grammar, {kEndOfInput, kEndOfInput + 1});
  const auto is_productive = [&](SymbolId symbol) { return loaded.facts().holds(Fact::Productive, symbol); };
  const auto shown = [&](SymbolId id) {
    const Symbol& symbol = grammar.symbol(id);
    return quoted_excerpt(symbol.is_helper() ? spelling_at(loaded.syntax(), symbol.expression->where) : symbol.name);
  };
  for (const ProductionId id : grammar.productions()) {
    const Production& production = grammar.production(id);
    std::span<const SymbolId> rhs = grammar.rhs(id);
    const Symbol& owner = grammar.symbol(production.lhs);
    // A repetition's later rounds are its first one again.
    if (production.where.file != kMainFile || (owner.kind == Symbol::Kind::Repetition && !rhs.empty() &&
                                               rhs[0] == production.lhs && !avoids_eof[production.lhs]))
      continue;
    const auto ending = std::ranges::find_if(rhs, [&](SymbolId symbol) { return !avoids_eof[symbol]; });
    const auto needing = std::find_if(ending == rhs.end() ? ending : ending + 1, rhs.end(),
                                      [&](SymbolId symbol) { return !needs_no_token[symbol]; });
    if (needing == rhs.end() || !std::ranges::all_of(rhs, is_productive)) continue;
    const bool is_whole_rule = !owner.is_helper() && grammar.productions_of(production.lhs).size() == 1;
    found.push_back(
        {production.where, Severity::Warning, "dead-alternative",
         fmt::format(
             "{}`{}` can never match, because {} would have to follow `EOF`{}", is_whole_rule ? "" : "This part of ",
             owner.name, shown(*needing),
             *ending == kEndOfInput
                 ? "."
                 : fmt::format(". {} always reads up to `EOF`. Keep `EOF` in a start rule that no other rule uses.",
                               shown(*ending)))});
  }
}

}  // namespace earley::antlr
