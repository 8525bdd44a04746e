#include "engine/grammar/entries.h"

#include <algorithm>

#include "engine/grammar/relations.h"

namespace earley::inline grammar {
namespace {

bool ends_the_input(const Grammar& grammar, SymbolId rule) {
  for (const ProductionId production : grammar.productions_of(rule)) {
    const auto rhs = grammar.rhs(production);
    if (!rhs.empty() && rhs.back() == kEndOfInput) return true;
  }
  return false;
}

/// How many rules each root reaches, 64 roots to a pass.
std::vector<uint32_t> rules_reached(const Grammar& grammar, const Graph& uses, const Components& components,
                                    std::span<const SymbolId> roots) {
  std::vector<uint32_t> counts(roots.size());
  std::vector<uint64_t> reached_by;
  for (size_t first = 0; first < roots.size(); first += 64) {
    reached_by.assign(components.members.size(), 0);
    for (size_t root = first; root < std::min(first + 64, roots.size()); ++root) {
      reached_by[components.of_node[roots[root]]] |= uint64_t{1} << (root - first);
    }
    for (uint32_t component = components.members.size(); component-- > 0;) {
      if (reached_by[component] == 0) continue;
      for (const SymbolId member : components.members[component]) {
        for (const SymbolId used : uses[member]) reached_by[components.of_node[used]] |= reached_by[component];
        if (grammar.symbol(member).kind != Symbol::Kind::Rule) continue;
        for_each_bit({&reached_by[component], 1}, [&](uint32_t root) { ++counts[first + root]; });
      }
    }
  }
  return counts;
}

std::vector<SymbolId> infer_entries(const Syntax& syntax, const Grammar& grammar) {
  std::vector<SymbolId> rules;
  for (const SymbolId symbol : grammar.nonterminals()) {
    const Symbol& candidate = grammar.symbol(symbol);
    if (candidate.kind == Symbol::Kind::Rule && syntax.rules[candidate.rule].parameters.empty())
      rules.push_back(symbol);
  }
  const auto is_imported = [&](SymbolId rule) {
    return syntax.rules[grammar.symbol(rule).rule].where().file != kMainFile;
  };
  if (!std::ranges::all_of(rules, is_imported)) std::erase_if(rules, is_imported);
  if (rules.empty()) return {};

  const Graph uses = corner_graph(grammar, {}, Corner::Anywhere);
  const Components components = components_of(uses);
  std::vector<bool> covered(components.members.size());
  const std::vector<bool> in_use = reachable_from(uses, rules);
  for (const SymbolId user : grammar.nonterminals()) {
    for (const SymbolId used : uses[user]) {
      if (in_use[user] && components.of_node[used] != components.of_node[user])
        covered[components.of_node[used]] = true;
    }
  }
  std::vector<SymbolId> entries;
  for (const SymbolId rule : rules) {
    if (!ends_the_input(grammar, rule)) continue;
    entries.push_back(rule);
    covered[components.of_node[rule]] = true;
  }
  // Of rules that only use each other, the first is the way in.
  for (const SymbolId rule : rules) {
    if (!covered[components.of_node[rule]]) entries.push_back(rule);
    covered[components.of_node[rule]] = true;
  }
  const std::vector<uint32_t> reach = rules_reached(grammar, uses, components, entries);
  const auto start = entries.begin() + (std::ranges::max_element(reach) - reach.begin());
  std::rotate(entries.begin(), start, start + 1);
  return entries;
}

}  // namespace

std::vector<SymbolId> find_entries(const Syntax& syntax, const Grammar& grammar, const std::optional<Mention>& tagged,
                                   std::vector<Diagnostic>& diagnostics) {
  std::vector<SymbolId> entries;
  const auto add = [&](const Mention& start) {
    const SymbolId symbol = grammar.find_rule(start.name);
    if (symbol == kNone) {
      diagnostics.push_back({start.where, Severity::Warning, "undefined-symbol",
                             "`" + start.name + "` is no rule, so it cannot be the start symbol."});
    } else if (std::ranges::count(entries, symbol) == 0) {
      entries.push_back(symbol);
    }
  };
  if (tagged) add(*tagged);
  if (entries.empty() && syntax.start) {
    add(*syntax.start);
    std::ranges::for_each(syntax.further_starts, add);
  }
  if (!entries.empty()) return entries;
  if (syntax.conventions.first_rule_starts) {
    for (const SymbolId symbol : grammar.nonterminals()) {
      if (!grammar.symbol(symbol).is_helper()) return {symbol};
    }
  }
  return infer_entries(syntax, grammar);
}

}  // namespace earley::inline grammar
