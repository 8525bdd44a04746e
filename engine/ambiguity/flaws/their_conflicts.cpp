#include "engine/ambiguity/flaws/their_conflicts.h"

#include <algorithm>
#include <map>
#include <set>

#include "engine/frontend/wording.h"

namespace earley::inline ambiguity {

FlawsConflicts conflicts_by_flaw(const Language& language, const Verdicts& verdicts) {
  FlawsConflicts found{std::vector<ConflictGroup>(verdicts.flaws.size()), std::vector<bool>(verdicts.conflicts.size())};
  if (verdicts.conflicts.empty()) return found;
  const Grammar& grammar = language.grammar();
  std::map<SymbolId, std::vector<size_t>> flaws_of_rule;
  std::vector<std::set<Location>> places(verdicts.flaws.size());
  for (size_t index = 0; index < verdicts.flaws.size(); ++index) {
    const Flaw& flaw = verdicts.flaws[index];
    flaws_of_rule[flaw.rule()].push_back(index);
    for (const SymbolId echo : flaw.echoes) flaws_of_rule[echo].push_back(index);
    for (const Tree& tree : flaw.trees) {
      for (const TreeNode& node : tree.nodes) {
        if (node.is_token()) continue;
        places[index].insert(grammar.production(node.production).where);
        places[index].insert(alternative_location(language.syntax(), grammar, node.production));
      }
    }
  }
  for (size_t number = 0; number < verdicts.conflicts.size(); ++number) {
    const ExplainedConflict& conflict = verdicts.conflicts[number];
    const auto fit = [&](size_t index) {
      const Flaw& flaw = verdicts.flaws[index];
      const auto is_token = [&](SymbolId token) { return grammar.symbol(token).name == conflict.token; };
      const size_t moves =
          places[index].count(conflict.sides[0].move.where) + places[index].count(conflict.sides[1].move.where);
      // A tag accepts only the conflicts that are surely its flaw's.
      const bool may_take = flaw.acceptance != Flaw::Acceptance::FlawTag || moves == 2;
      return std::tuple(may_take, moves, std::ranges::any_of(flaw.witness.tokens, is_token),
                        -std::ssize(places[index]));
    };
    const std::vector<size_t>& near = flaws_of_rule[conflict.source];
    const auto best = std::ranges::max_element(near, {}, fit);
    if (best == near.end() || !std::get<0>(fit(*best))) continue;
    found.of_flaw[*best].push_back(&conflict);
    found.has_flaw[number] = true;
  }
  return found;
}

}  // namespace earley::inline ambiguity
