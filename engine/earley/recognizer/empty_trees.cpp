#include "engine/earley/recognizer/empty_trees.h"

#include <algorithm>

#include "engine/earley/count.h"

namespace earley::inline parsing {

EmptyTrees::EmptyTrees(const ParseTables& tables, Weights& weights, StepBudget& budget)
    : tables_(&tables),
      weights_(&weights),
      budget_(&budget),
      empties_(tables),
      contexts_(tables.grammar->terminal_count(), kNone) {
  const Grammar& grammar = *tables.grammar;
  forest_.grammar = &grammar;
  empties_.reset(forest_);
  if (grammar.vetoes.empty()) return;
  std::vector<bool> is_listed(grammar.vetoes.size());
  for (const ProductionId id : grammar.productions()) {
    const Production& production = grammar.production(id);
    if (production.veto == kNone || is_listed[production.veto]) continue;
    if (!std::ranges::all_of(grammar.rhs(id), [&](SymbolId symbol) { return tables.nullable[symbol]; })) continue;
    is_listed[production.veto] = true;
    vetoed_items_.push_back(production.first_item);
  }
  shared_contexts_[std::vector<bool>(vetoed_items_.size())] = EmptyForest::kPlain;
}

EmptyTrees::Context EmptyTrees::sensitive_context(SymbolId terminal) {
  if (contexts_[terminal] != kNone) return contexts_[terminal];
  const auto own_context = [&] {
    forest_.tokens.push_back({terminal, {}});
    return empties_.context_before(forest_.tokens.size() - 1);
  };
  if (terminal == kEndOfInput) return contexts_[terminal] = own_context();
  std::vector<bool> applying;
  for (const ItemId item : vetoed_items_) applying.push_back(tables_->vetoes(item, terminal));
  const auto [shared, is_new] = shared_contexts_.try_emplace(std::move(applying));
  if (is_new) shared->second = own_context();
  return contexts_[terminal] = shared->second;
}

uint64_t EmptyTrees::count_forked(NodeId node) {
  constexpr uint32_t kNodesPerStep = 16;
  counts_.resize(forest_.packings.size());
  if (counts_[node] == 0) {
    forest_.root = node;
    const ForestOrder order = bottom_up(forest_);
    const ClampedCounts clamped(forest_, order);
    budget_->charge(order.nodes.size() + forest_.packings.size() / kNodesPerStep);
    for (const NodeId below : order.nodes) counts_[below] = clamped.of(Child::of_node(below));
  }
  return counts_[node] == UINT64_MAX ? weights_->too_many() : counts_[node];
}

}  // namespace earley::inline parsing
