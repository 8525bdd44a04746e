#include "engine/notations/antlr/parser/table_errors.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/frontend/wording.h"
#include "engine/notations/antlr/outline.h"
#include "engine/notations/antlr/refusal.h"
#include "engine/text/display.h"

namespace earley::antlr {

namespace {

class TableReporter {
 public:
  TableReporter(const Syntax& syntax, const Network& network, std::vector<Diagnostic>& found)
      : syntax_(syntax), network_(network), objections_(Version::Three, found) {}

  void report_sets() {
    for (const Location where : network_.repeated_members) {
      objections_.refuse({0, 204}, where, fmt::format("This choice has {} already", shown(where)),
                         "Remove one of them.");
    }
    for (const Place& place : network_.places) {
      if (place.kind != Place::Kind::Read || !network_.letters[place.value].empty()) continue;
      if (syntax_.text_at(place.where).starts_with('~'))
        objections_.refuse({0, 139}, place.where, "This `~` leaves nothing to match");
    }
  }

  void report(const Decision& decision, const LookaheadTable& table) {
    if (!table.is_regular()) return report_recursion(decision, table.recursions, {0, 211});
    if (table.overflow) return report_recursion(decision, {*table.overflow}, {0, 206});
    // ANTLR looks no further where there were conflicts, and predicates settled them all.
    const auto has_trials = [](const LookaheadTable::State& state) { return !state.trials.empty(); };
    if (decision.kind != Decision::Kind::Tokens && std::ranges::any_of(table.states, has_trials) &&
        std::ranges::none_of(table.states, &LookaheadTable::State::drops_a_way)) {
      return;
    }
    if (table.is_undecided_at_end) {
      objections_.refuse({0, 202}, decision.where,
                         "Even at the end of the text, ANTLR cannot tell these alternatives apart");
    }
    for (uint32_t way = 0; way < decision.ways.size(); ++way) {
      if (table.lost_to[way] != kNone) report_unreachable(decision, way, table.lost_to[way]);
    }
  }

 private:
  std::string shown(Location where) const {
    return where.span.empty() ? "the empty alternative" : quoted_excerpt(spelling_at(syntax_, where));
  }

  std::string shown(const Decision& decision, uint32_t way) const {
    return way == decision.exit ? fmt::format("what follows {}", shown(decision.where))
                                : shown(decision.ways[way].where);
  }

  void report_recursion(const Decision& decision, std::vector<LookaheadTable::Recursion> recursions,
                        ErrorNumber number) {
    std::ranges::sort(recursions, {}, &LookaheadTable::Recursion::way);
    std::vector<std::string> ways;
    std::vector<std::string> rules;
    std::vector<RelatedLocation> calls;
    for (const LookaheadTable::Recursion& recursion : recursions) {
      const Place& call = network_.places[recursion.call];
      ways.push_back(shown(decision, recursion.way));
      const std::string name = fmt::format("`{}`", syntax_.rules[call.value].name);
      if (!calls.empty() && calls.back().where == call.where) continue;
      if (rules.empty() || rules.back() != name) rules.push_back(name);
      calls.push_back({call.where, fmt::format("{} recurses here.", name)});
    }
    const bool is_tokens = decision.kind == Decision::Kind::Tokens;
    objections_
        .refuse(number, is_tokens ? decision.ways[recursions.back().way].where : decision.where,
                fmt::format("To tell {}{}, ANTLR would have to look past the recursive {}", listed(ways, "from"),
                            ways.size() == 1 ? " from the other choices" : "", listed(rules, "and")),
                is_tokens ? "Let the tokens start differently."
                          : "Move what they share in front of the choice, or add `( … )=>` or the option `backtrack`.")
        .related = std::move(calls);
  }

  void report_unreachable(const Decision& decision, uint32_t way, uint32_t winner) {
    const bool is_token = decision.kind == Decision::Kind::Tokens;
    const std::string cause = winner == way ? "" : fmt::format(", because {} always wins", shown(decision, winner));
    Diagnostic& error =
        way == decision.exit
            ? objections_.refuse({0, 201}, decision.where,
                                 fmt::format("ANTLR can never go on to {}{}", shown(decision, way), cause),
                                 "Make what is inside read something that cannot follow it.")
            : objections_.refuse(
                  {0, static_cast<uint16_t>(is_token ? 208 : 201)}, decision.ways[way].where,
                  fmt::format("{} can never be matched{}",
                              is_token ? "The token " + shown(decision, way) : "This alternative", cause),
                  is_token ? "Move it up, or make one of them a fragment." : "");
    if (winner != way) error.related = {{decision.ways[winner].where, "This wins."}};
  }

  const Syntax& syntax_;
  const Network& network_;
  Objections objections_;
};

}  // namespace

void add_table_errors(const Syntax& syntax, const Machine& machine, StepBudget& budget,
                      std::vector<Diagnostic>& found) {
  TableReporter reporter(syntax, machine.network, found);
  reporter.report_sets();
  // A filter tries its tokens one after the other.
  const bool is_filter = std::ranges::any_of(outline_of(syntax).files, [](const FileOutline& file) {
    return file.option("filter") != nullptr && file.option("filter")->value == "true";
  });
  for (uint32_t number = 0; number < machine.network.decisions.size(); ++number) {
    const Decision& decision = machine.network.decisions[number];
    if (decision.kind == Decision::Kind::FirstRound || decision.ways.size() < 2) continue;
    if (decision.is_in_trial || (decision.kind == Decision::Kind::Tokens && is_filter)) continue;
    if (const LookaheadTable* table = machine.table_of(number, budget)) reporter.report(decision, *table);
  }
}

}  // namespace earley::antlr
