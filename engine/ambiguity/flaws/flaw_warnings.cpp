#include "engine/ambiguity/flaws/flaw_warnings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/ambiguity/flaws/messages.h"
#include "engine/frontend/wording.h"
#include "engine/syntax/import_place.h"
#include "engine/text/display.h"

namespace earley::inline ambiguity {

namespace {

/// One alternative can lose in many ways. The last warning about it counts the rest.
constexpr size_t kMostWarningsPerLoser = 3;
constexpr size_t kMostKinLinked = 20;
constexpr size_t kMostKinNamed = 4;
constexpr size_t kLongestLinkedText = 60;

/// Of flaws, in the order of their ranks.
using FlawGroup = std::vector<uint32_t>;

std::vector<FlawGroup> groups_of_kin(const std::vector<Flaw>& flaws) {
  std::map<uint64_t, uint32_t> first_with;
  std::map<Location, FlawGroup> of_loser;
  std::vector<Graph::Edge> links;
  const auto link = [&](uint32_t one, uint32_t other) { links.insert(links.end(), {{one, other}, {other, one}}); };
  for (uint32_t index = 0; index < flaws.size(); ++index) {
    const Flaw& flaw = flaws[index];
    if (flaw.is_accepted()) continue;
    for (const uint64_t hash : flaw.kin) link(index, first_with.try_emplace(hash, index).first->second);
    if (!flaw.kin.empty()) continue;
    FlawGroup& same = of_loser[flaw.cause.competitors.back().where];
    same.size() < kMostWarningsPerLoser ? same.push_back(index) : link(index, same.back());
  }
  const Components linked = components_of(Graph(flaws.size(), links));
  std::vector<FlawGroup> groups;
  std::map<uint32_t, size_t> numbers;
  for (uint32_t index = 0; index < flaws.size(); ++index) {
    if (flaws[index].is_accepted()) continue;
    const size_t number = numbers.try_emplace(linked.of_node[index], groups.size()).first->second;
    groups.resize(numbers.size());
    groups[number].push_back(index);
  }
  return groups;
}

class FlawWarner {
 public:
  FlawWarner(const Language& language, const Verdicts& verdicts, const FlawsConflicts& conflicts)
      : language_(language), grammar_(language.grammar()), flaws_(verdicts.flaws), conflicts_(conflicts) {}

  std::optional<Diagnostic> warning_for(FlawGroup group) const {
    // The worst tells it; of those, one in the main file whose rule has what competes.
    std::ranges::stable_sort(group, {}, [&](uint32_t index) {
      const Flaw& flaw = flaws_[index];
      const auto is_foreign = [&](const Competitor& each) {
        return grammar_.symbol(grammar_.production(each.production).lhs).owner != flaw.rule();
      };
      return std::tuple(flaw.harm, place_of(flaw.rule()).file != kMainFile,
                        std::ranges::count_if(flaw.cause.competitors, is_foreign));
    });
    const Flaw& first = flaws_[group.front()];
    const auto where = in_main_file(language_.syntax(), place_of(first.rule()));
    if (!where) return std::nullopt;
    Diagnostic warning{*where, first.severity(), "ambiguous-rule", describe_flaw(language_, first)};
    link_competitors(first, warning);
    ConflictGroup due;
    for (const uint32_t index : group) std::ranges::copy(conflicts_.of_flaw[index], std::back_inserter(due));
    if (!due.empty()) add_conflicts_to(warning, language_, due);
    add_kin(group, warning);
    if (warning.severity == Severity::Warning) warning.message += '\n' + advise_on(language_, first);
    return warning;
  }

 private:
  Location place_of(SymbolId rule) const { return language_.syntax().rules[grammar_.symbol(rule).rule].where(); }
  std::string name_of_rule(SymbolId rule) const { return quoted_excerpt(grammar_.symbol(rule).name); }
  static std::string quoted_text(const std::string& text) {
    return quoted_excerpt(text.empty() ? "ε" : text, kLongestLinkedText);
  }
  std::string spelled(Location where) const { return quoted_text(spelling_at(language_.syntax(), where)); }

  void link_competitors(const Flaw& flaw, Diagnostic& warning) const {
    const Location one = flaw.cause.competitors.front().where;
    const Location other = flaw.cause.competitors.back().where;
    const Parting parting = find_parting(grammar_, flaw.trees);
    const auto role_of = [&](const Competitor& competitor) {
      const auto has_it = [&](size_t side) {
        const auto production_at = [&](NodePair nodes) { return flaw.trees[side].nodes[nodes[side]].production; };
        return competitor.production == production_at(parting.nodes) ||
               competitor.production == production_at(parting.heads);
      };
      if (one == other) return "can be read in two ways";
      if (has_it(0) == has_it(1)) return competitor.where == one ? "can take the text" : "can take it too";
      return has_it(0) ? "makes the first reading" : "makes the second reading";
    };
    for (const Competitor& competitor : std::span(flaw.cause.competitors).first(one == other ? 1 : 2))
      warning.related.push_back(
          {competitor.where, fmt::format("{} {}.", spelled(competitor.where), role_of(competitor))});
    const auto& crossing = parting.crossing;
    if (!crossing || flaw.cause.kind == Cause::Kind::DanglingElse) return;
    const Location open = grammar_.production(flaw.trees[crossing->side].nodes[crossing->node].production).where;
    if (open != one && open != other) {
      warning.related.push_back(
          {open, fmt::format("This can go on with {}.", quoted_text(flaw.words[crossing->token]))});
    }
  }

  void add_kin(const FlawGroup& group, Diagnostic& warning) const {
    const Flaw& first = flaws_[group.front()];
    std::set<RuleId> told{grammar_.symbol(first.rule()).rule};
    std::vector<std::string> rules;
    std::vector<std::string> texts;
    for (const uint32_t index : group) {
      const Flaw& flaw = flaws_[index];
      std::vector<SymbolId> shown_in = flaw.echoes;
      shown_in.push_back(flaw.rule());
      for (const SymbolId rule : shown_in) {
        if (!told.insert(grammar_.symbol(rule).rule).second) continue;
        rules.push_back(name_of_rule(rule));
        if (rules.size() <= kMostKinLinked)
          warning.related.push_back({place_of(rule), fmt::format("It makes {} ambiguous too.", rules.back())});
      }
      const bool by_keyword = first.keyword && flaw.keyword;
      const std::string text = quoted_text(by_keyword ? flaw.words[flaw.keyword->token] : flaw.witness.shown(grammar_));
      if (flaw.witness.text && flaw.words != first.words && std::ranges::count(texts, text) == 0) texts.push_back(text);
    }
    if (!texts.empty()) warning.message += fmt::format("\nThe same goes for {}.", listed(texts, "and", kMostKinNamed));
    if (!rules.empty()) warning.message += fmt::format("\nIt also shows in {}.", listed(rules, "and", kMostKinNamed));
  }

  const Language& language_;
  const Grammar& grammar_;
  const std::vector<Flaw>& flaws_;
  const FlawsConflicts& conflicts_;
};

}  // namespace

std::vector<Diagnostic> flaw_warnings(const Language& language, const Verdicts& verdicts,
                                      const FlawsConflicts& conflicts) {
  const FlawWarner warner(language, verdicts, conflicts);
  std::vector<Diagnostic> warnings;
  for (FlawGroup& group : groups_of_kin(verdicts.flaws)) {
    if (auto warning = warner.warning_for(std::move(group))) warnings.push_back(std::move(*warning));
  }
  return warnings;
}

}  // namespace earley::inline ambiguity
