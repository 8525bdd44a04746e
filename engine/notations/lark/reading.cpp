#include "engine/notations/lark/reading.h"

#include <algorithm>

#include "engine/earley/forest_layers.h"
#include "engine/earley/winners.h"

namespace earley::lark {
namespace {

/// Lark's Earley parser takes, at each node, the greatest sum of priorities, and then the earliest alternative. It
/// expands groups and repetitions in its own way and puts empty alternatives last, so ties there stay open. So do all
/// ties under the contextual lexer, whose parser is LALR.
Winners winners_by_priority(const LoadedGrammar& loaded, const Forest& forest, std::span<const NodeId> nodes,
                            LexerKind lexer) {
  const Grammar& grammar = loaded.grammar();
  const auto priority_of = [&](SymbolId id) {
    const Symbol& symbol = grammar.symbol(id);
    return symbol.is_helper() || symbol.rule == kNone ? 0 : loaded.syntax().rules[symbol.rule].priority.value_or(0);
  };
  std::vector<int64_t> sums(forest.packings.size());
  std::vector<bool> has_text(forest.packings.size());
  const auto sum_of = [&](Child child) -> int64_t {
    return child.is_node()    ? sums[child.node()]
           : child.is_token() ? priority_of(forest.tokens[child.token()].terminal)
                              : 0;
  };
  Winners winners;
  for (const NodeId node : nodes) {
    std::vector<std::tuple<int64_t, ProductionId, NodeId>> ranked;
    const bool is_rule = !forest.is_prefix(node) && !grammar.symbol(forest.symbol(node)).is_helper();
    for_each_packing(forest, node, [&](NodeId packing) {
      const Packing& parts = forest.packings[packing];
      const ProductionId order = is_rule && !lexer.follows_parser ? forest.production(packing) : ProductionId(0);
      ranked.emplace_back(-sum_of(parts.left) - sum_of(parts.right), order, packing);
    });
    std::ranges::sort(ranked);
    const auto [loss, order, packing] = ranked.front();
    sums[node] = (is_rule ? priority_of(forest.symbol(node)) : 0) - loss;
    for (const Child child : {forest.packings[node].left, forest.packings[node].right}) {
      if (child.is_token() || (child.is_node() && has_text[child.node()])) has_text[node] = true;
    }
    if (ranked.size() == 1) continue;
    const bool is_tie = std::get<0>(ranked[1]) == loss && std::get<1>(ranked[1]) == order;
    winners[node] = is_tie || !has_text[node] ? kNone : packing;
  }
  return winners;
}

}  // namespace

std::optional<ToolReading> reading_by_priority(const LoadedGrammar& loaded, const Forest& forest, LexerKind lexer) {
  const auto has_priority = [](const Rule& rule) { return rule.priority.has_value(); };
  if (!forest.may_fork || std::ranges::none_of(loaded.syntax().rules, has_priority)) return std::nullopt;
  const ForestOrder order = bottom_up(forest);
  if (order.has_cycle) return std::nullopt;
  std::optional<Tree> tree = tree_of_winners(forest, winners_by_priority(loaded, forest, order.nodes, lexer));
  if (!tree) return std::nullopt;
  return ToolReading{std::move(*tree), "priority"};
}

}  // namespace earley::lark
