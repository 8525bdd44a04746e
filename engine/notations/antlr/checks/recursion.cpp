#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "engine/base/graph.h"
#include "engine/notations/antlr/checks/review.h"
#include "engine/syntax/walk.h"
#include "engine/text/display.h"

namespace earley::antlr {

namespace {

/// What some symbols can do before they read a token or a character.
struct Opening {
  bool ends = false;
  bool meets_eof = false;

  void add(Opening other) { *this = {ends || other.ends, meets_eof || other.meets_eof}; }
  bool operator==(const Opening&) const = default;
};

/// A message names this many cycles of one knot of rules.
constexpr size_t kCyclesNamed = 3;
constexpr size_t kRulesNamedInCycle = 12;

class RecursionChecker {
 public:
  explicit RecursionChecker(Review& review) : review_(review), rules_(review.syntax.rules), openings_(rules_.size()) {}

  void check() {
    const Components possible = find_openings();
    for (const Rule& rule : rules_) {
      if (review_.is_four) check_loops(rule);
    }
    std::vector<Graph::Edge> edges;
    for (RuleId id = 0; id < rules_.size(); ++id) {
      if (possible.on_cycle[id]) add_leading_calls(id, edges);
    }
    if (edges.empty()) return;
    const Graph calls(rules_.size(), edges);
    const Components knots = components_of(calls);
    std::vector<bool> is_reported(knots.members.size());
    for (RuleId id = 0; id < rules_.size(); ++id) {
      if (!knots.on_cycle[id] || is_reported[knots.of_node[id]]) continue;
      is_reported[knots.of_node[id]] = true;
      report_knot(id, calls, knots);
    }
  }

 private:
  using Kind = Expression::Kind;

  /// `call(rule, name)` gives the opening of each rule that can come first.
  template <typename Call>
  Opening opening_of(std::span<const Expression> items, bool in_lexer, const Call& call) const {
    Opening opening{.ends = true};
    for (auto item = items.begin(); item != items.end() && opening.ends; ++item) {
      const Opening next = opening_of(*item, in_lexer, call);
      opening = {next.ends, opening.meets_eof || next.meets_eof};
    }
    return opening;
  }

  template <typename Call>
  Opening opening_of(const Expression& item, bool in_lexer, const Call& call) const {
    Opening opening;
    switch (item.kind) {
      case Kind::Sequence: return opening_of(item.children, in_lexer, call);
      case Kind::Predicate: return {.ends = true};
      case Kind::EndOfInput: return {.meets_eof = true};
      case Kind::Name: {
        const RuleId id = is_token_name(item.text) == in_lexer ? review_.id_of(item.text) : RuleId(kNone);
        return id == kNone ? opening : call(id, item);
      }
      case Kind::Repeat: opening.ends = item.least == 0; [[fallthrough]];
      case Kind::Choice:
        for (const Expression& child : item.children) opening.add(opening_of(child, in_lexer, call));
        return opening;
      default: return opening;
    }
  }

  template <typename Call>
  Opening opening_of(const Rule& rule, const Call& call) const {
    Opening opening;
    for (const Alternative& alternative : rule.alternatives) {
      opening.add(opening_of(alternative.items, rule.kind != Rule::Kind::Rule, call));
    }
    return opening;
  }

  auto known() const {
    return [this](RuleId id, const Expression& /*name*/) { return openings_[id]; };
  }

  /// Returns the knots of the calls that would come first if every rule could be empty.
  Components find_openings() {
    std::vector<Graph::Edge> edges;
    for (RuleId id = 0; id < rules_.size(); ++id) {
      opening_of(rules_[id], [&](RuleId called, const Expression& /*name*/) {
        edges.emplace_back(id, called);
        return Opening{.ends = true};
      });
    }
    Components knots = components_of(Graph(rules_.size(), edges));
    for (auto& [caller, called] : edges) std::swap(caller, called);
    const Graph callers(rules_.size(), edges);
    std::vector<bool> is_pending(rules_.size(), true);
    for (uint32_t knot = 0; knot < knots.members.size(); ++knot) {
      std::vector<uint32_t> pending(knots.members[knot].begin(), knots.members[knot].end());
      for (size_t next = 0; next < pending.size(); ++next) {
        const uint32_t id = pending[next];
        is_pending[id] = false;
        const Opening opening = opening_of(rules_[id], known());
        if (std::exchange(openings_[id], opening) == opening) continue;
        for (const uint32_t caller : callers[id]) {
          if (is_pending[caller]) continue;
          is_pending[caller] = true;
          pending.push_back(caller);
        }
      }
    }
    return knots;
  }

  void check_loops(const Rule& rule) {
    const bool in_lexer = rule.kind != Rule::Kind::Rule;
    const RuleOutline& outline = review_.outline.of(rule);
    const bool is_loop = has_operators(rule, outline);
    walk_rule(rule, [&](const Expression& loop) {
      if (loop.kind != Kind::Repeat || loop.most != kUnbounded) return;
      const Expression& body = loop.children[0];
      const Opening opening = opening_of(body, in_lexer, known());
      if (!opening.ends && !opening.meets_eof) return;
      const std::string shown = quoted_excerpt(with_single_blanks(review_.syntax.text_at(body.where)));
      if (opening.ends) {
        review_.refuse(
            {static_cast<uint16_t>(is_loop ? 148 : 153)}, loop.where,
            fmt::format("This loop could go round for ever, because {} can match nothing", shown),
            "Make each round read something: inside it, turn a `*` into `+`, or drop a `?` or an empty alternative.");
      } else {
        review_.refuse({186}, loop.where,
                       fmt::format("This loop could go round for ever, because {} can start with `EOF`", shown),
                       "Match `EOF` after the loop.");
      }
    });
    if (is_loop) check_operators(rule, outline);
  }

  void check_operators(const Rule& rule, const RuleOutline& outline) {
    bool has_primary = false;
    for (const Alternative& alternative : rule.alternatives) {
      if (!has_left_operand(fixity_of(rule, alternative, outline))) {
        has_primary = true;
        continue;
      }
      const Opening rest = opening_of(std::span(alternative.items).subspan(1), false, known());
      if (!rest.ends && !rest.meets_eof) continue;
      review_.refuse({static_cast<uint16_t>(rest.ends ? 148 : 186)}, alternative.where,
                     fmt::format("This alternative can match {} after its first `{}`",
                                 rest.ends ? "nothing" : "just `EOF`", rule.name),
                     "A left-recursive alternative must go on to read a token.");
    }
    if (!has_primary) {
      review_.refuse({147}, rule.where(), fmt::format("Every alternative of `{0}` starts with `{0}`", rule.name),
                     "Add one that ends the recursion.");
    }
    const bool has_group_options =
        std::ranges::count(outline.option_lists, OptionList::Holder::Group, &OptionList::holder) > 0;
    if (!outline.parameters.empty() || outline.throws || has_group_options) {
      review_.refuse({169}, rule.where(),
                     fmt::format("A left-recursive rule cannot have {}", has_group_options ? "options in a group"
                                                                         : outline.throws  ? "`throws`"
                                                                                           : "parameters"));
    }
  }

  /// But for the left operands that ANTLR 4 rewrites.
  void add_leading_calls(RuleId id, std::vector<Graph::Edge>& edges) {
    const Rule& rule = rules_[id];
    const bool in_lexer = rule.kind != Rule::Kind::Rule;
    for (const Alternative& alternative : rule.alternatives) {
      const bool is_operator =
          review_.is_four && !in_lexer && has_left_operand(fixity_of(rule, alternative, review_.outline.of(rule)));
      opening_of(alternative.items, in_lexer, [&](RuleId called, const Expression& name) {
        if (!is_operator || &name != alternative.items.data()) {
          edges.emplace_back(id, called);
          call_places_.try_emplace(uint64_t{id} << 32 | called, name.where);
        }
        return openings_[called];
      });
    }
  }

  /// From `first` round to the rule that calls it again, as short as can be.
  static std::vector<uint32_t> cycle_through(uint32_t first, const Graph& calls, const Components& knots) {
    std::unordered_map<uint32_t, uint32_t> caller_of;
    std::vector<uint32_t> reached{first};
    for (size_t next = 0; !caller_of.contains(first); ++next) {
      for (const uint32_t called : calls[reached[next]]) {
        const bool is_inside = knots.of_node[called] == knots.of_node[first];
        if (is_inside && caller_of.try_emplace(called, reached[next]).second) reached.push_back(called);
      }
    }
    std::vector<uint32_t> cycle;
    for (uint32_t id = first; cycle.empty() || id != first;) cycle.push_back(id = caller_of[id]);
    std::ranges::reverse(cycle);
    std::rotate(cycle.begin(), std::ranges::min_element(cycle), cycle.end());
    return cycle;
  }

  void report_knot(RuleId first, const Graph& calls, const Components& knots) {
    const auto members = knots.members[knots.of_node[first]];
    std::vector<uint32_t> unnamed(members.begin(), members.end());
    std::ranges::sort(unnamed);
    std::vector<std::string> cycles;
    std::vector<RelatedLocation> places;
    while (!unnamed.empty() && cycles.size() < kCyclesNamed) {
      std::vector<uint32_t> cycle = cycle_through(unnamed[0], calls, knots);
      std::string named;
      for (size_t step = 0; step < std::min(cycle.size(), kRulesNamedInCycle); ++step) {
        const uint32_t called = cycle[(step + 1) % cycle.size()];
        named += rules_[cycle[step]].name + " → ";
        places.push_back({call_places_[uint64_t{cycle[step]} << 32 | called],
                          fmt::format("`{}` can start with `{}`.", rules_[cycle[step]].name, rules_[called].name)});
      }
      cycles.push_back(
          fmt::format("`{}{}{}`", named, cycle.size() > kRulesNamedInCycle ? "… → " : "", rules_[cycle[0]].name));
      std::ranges::sort(cycle);
      std::erase_if(unnamed, [&](uint32_t id) { return std::ranges::binary_search(cycle, id); });
    }
    if (!unnamed.empty()) cycles.emplace_back("more");
    const Rule& rule = rules_[first];
    review_
        .refuse({static_cast<uint16_t>(members.size() == 1 && looks_like_operators(rule) ? 169 : 119), 210},
                rule.where(),
                members.size() == 1
                    ? fmt::format("`{}` can call itself before it reads anything", rule.name)
                    : fmt::format("These rules are left-recursive through each other: {}", listed(cycles, "and")),
                advice_on(rule, members.size() == 1))
        .related = std::move(places);
  }

  /// Whether ANTLR 4 tries to rewrite the rule, and finds no operator in it.
  bool looks_like_operators(const Rule& rule) const {
    const RuleOutline& outline = review_.outline.of(rule);
    const auto starts_with_itself = [&](const Alternative& alternative) {
      return !alternative.items.empty() && alternative.items[0].kind == Kind::Name &&
             alternative.items[0].text == rule.name &&
             starting_in(outline.inner_code, {alternative.where.span.begin, alternative.items[0].where.span.begin})
                 .empty();
    };
    return rule.kind == Rule::Kind::Rule && std::ranges::any_of(rule.alternatives, starts_with_itself) &&
           !has_operators(rule, outline);
  }

  std::string_view advice_on(const Rule& rule, bool is_alone) const {
    if (!review_.is_four || rule.kind != Rule::Kind::Rule) return "Write the repetition with `*` or `+`.";
    if (!is_alone) return "ANTLR takes left recursion only within one rule, so move these alternatives into one.";
    return "ANTLR takes that only where the bare name is the very first thing in an alternative, and more follows it.";
  }

  Review& review_;
  const std::vector<Rule>& rules_;
  std::vector<Opening> openings_;
  /// By caller and called rule.
  std::unordered_map<uint64_t, Location> call_places_;
};

}  // namespace

void check_recursion(Review& review) { RecursionChecker(review).check(); }

}  // namespace earley::antlr
