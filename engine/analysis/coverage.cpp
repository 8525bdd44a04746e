#include "engine/analysis/coverage.h"

#include <map>

#include "engine/frontend/wording.h"

namespace earley::inline analysis {
namespace {

std::vector<bool> productions_in_use(const Grammar& grammar, std::span<const SampleResult> results) {
  std::vector<bool> used(grammar.production_count());
  for (const SampleResult& result : results) {
    if (!result.parse.accepted() || result.sample->parses == "0") continue;
    const Forest& forest = result.parse.forest;
    for (const NodeId node : bottom_up(forest).nodes) {
      for (NodeId packing = node; packing != kNone; packing = forest.packings[packing].next) {
        const ProductionId written = forest.grammar->production(forest.production(packing)).written;
        if (written != kNone) used[written] = true;
      }
    }
  }
  return used;
}

}  // namespace

Coverage coverage_of(const Language& language, std::span<const SampleResult> results) {
  const Grammar& grammar = language.grammar();
  const std::vector<bool> used = productions_in_use(grammar, results);
  // A template's alternative has a production in each instance. Any one of them covers it.
  std::map<std::pair<RuleId, uint32_t>, ProductionId> production_of;
  for (const ProductionId id : grammar.productions()) {
    const Production& production = grammar.production(id);
    const Symbol& rule = grammar.symbol(production.lhs);
    if (rule.is_helper() || rule.rule == kNone || production.alternative == kNone) continue;
    const auto entry = production_of.try_emplace({rule.rule, production.alternative}, id).first;
    if (used[id]) entry->second = id;
  }
  Coverage coverage;
  for (const auto& [key, production] : production_of) {
    const Rule& rule = language.syntax().rules[key.first];
    const Location where = rule.alternatives[key.second].where;
    if (where.file != kMainFile) continue;
    ++coverage.alternatives;
    if (!used[production]) {
      coverage.uncovered.push_back({key.first, key.second, production, where.span.empty() ? rule.where() : where});
    }
  }
  return coverage;
}

std::vector<Diagnostic> coverage_diagnostics(const Language& language, const Coverage& coverage) {
  std::vector<Diagnostic> diagnostics;
  for (const UncoveredAlternative& uncovered : coverage.uncovered) {
    diagnostics.push_back(
        {uncovered.where, Severity::Hint, "uncovered-alternative",
         "No sample uses " + describe_alternative(language.syntax(), language.grammar(), uncovered.production)});
  }
  return diagnostics;
}

}  // namespace earley::inline analysis
