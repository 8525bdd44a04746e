#include "server/features/rule_conflicts.h"

#include <fmt/format.h>

#include <iterator>

#include "engine/text/display.h"

namespace earley::inline features {
namespace {

bool names_its_conflicts(const Syntax& syntax) {
  return syntax.expected_shift_conflicts || syntax.expected_reduce_conflicts;
}

}  // namespace

std::map<RuleId, ConflictGroup> conflicts_by_rule(const Document& document) {
  const std::vector<ExplainedConflict>& conflicts = document.verdicts().conflicts;
  if (conflicts.empty()) return {};
  const std::vector<Rule>& rules = document.language().syntax().rules;
  std::map<Location, RuleId> definitions;
  for (RuleId id = 0; id < rules.size(); ++id) {
    if (rules[id].kind != Rule::Kind::Rule || rules[id].implicit) continue;
    for (const Definition& each : rules[id].definitions) definitions.emplace(Location{each.name.file, each.whole}, id);
  }
  std::map<RuleId, ConflictGroup> by_rule;
  for (const ExplainedConflict& conflict : conflicts) {
    for (const ExplainedConflict::Side& side : conflict.sides) {
      const Location where = side.move.where;
      const auto next = definitions.upper_bound({where.file, {where.span.begin, kNone}});
      if (next == definitions.begin()) continue;
      const auto& [whole, rule] = *std::prev(next);
      if (whole.file != where.file || !whole.span.contains(where.span)) continue;
      ConflictGroup& group = by_rule[rule];
      if (group.empty() || group.back() != &conflict) group.push_back(&conflict);
    }
  }
  return by_rule;
}

bool means_to_have_conflicts(const Language& language) {
  return names_its_conflicts(language.syntax()) || language.tool().parser() == ParserKind::Glr;
}

std::string conflicts_title(const Document& document, const ConflictGroup& conflicts) {
  std::map<std::string_view, size_t, std::greater<>> counts;
  for (const ExplainedConflict* conflict : conflicts) ++counts[conflict->kind];
  std::vector<std::string> kinds;
  for (const auto& [kind, count] : counts) kinds.push_back(counted(count, fmt::format("{} conflict", kind)));
  const BuildResult* const build = document.state().build.get();
  const bool are_expected = build != nullptr && build->conflicts && !build->conflicts->are_news &&
                            names_its_conflicts(document.language().syntax());
  return listed(kinds, "and") + (are_expected ? ", expected" : "");
}

}  // namespace earley::inline features
