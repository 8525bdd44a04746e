#include "engine/workbench/preferred_tree.h"

#include <algorithm>
#include <unordered_map>

#include "engine/base/step_budget.h"
#include "engine/workbench/forest_layers.h"

namespace earley {
namespace {

/// For each node that forks: the packing that wins, or kNone where that is open.
using Winners = std::unordered_map<NodeId, NodeId>;

NodeId winner_of(const Winners& winners, NodeId node) {
  const auto found = winners.find(node);
  return found == winners.end() ? node : found->second;
}

/// Lark's Earley parser takes, at each node, the greatest sum of priorities, and then the earliest alternative. It
/// expands groups and repetitions in its own way and puts empty alternatives last, so ties there stay open. So do all
/// ties under the contextual lexer, whose parser is LALR.
Winners winners_by_priority(const Language& language, const Forest& forest, std::span<const NodeId> nodes,
                            LexerKind lexer) {
  const Grammar& grammar = language.grammar();
  const auto priority_of = [&](SymbolId id) {
    const Symbol& symbol = grammar.symbol(id);
    return symbol.is_helper() || symbol.rule == kNone ? 0 : language.syntax().rules[symbol.rule].priority.value_or(0);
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
      const ProductionId order = is_rule && lexer != LexerKind::Contextual ? forest.production(packing) : 0;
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

/// ANTLR reads from the left and takes, at each decision, the first way on that leads to a parse. So of two trees, the
/// one wins whose decisions come first in dictionary order. A repetition is a decision before each round, and so is a
/// left-recursive rule, which ANTLR turns into a loop over its operators.
class DecisionOrder {
 public:
  DecisionOrder(const Language& language, const Forest& forest) : grammar_(language.grammar()), forest_(forest) {}

  std::optional<Winners> winners(std::span<const NodeId> nodes) && {
    positions_.resize(forest_.packings.size());
    for (uint32_t position = 0; position < nodes.size(); ++position) {
      const NodeId node = nodes[position];
      positions_[node] = position;
      if (!forest_.forks(node)) continue;
      NodeId best = node;
      for_each_packing(forest_, forest_.packings[node].next, [&](NodeId packing) {
        if (comes_first(packing, best)) best = packing;
      });
      if (budget_.exhausted()) return std::nullopt;
      winners_[node] = best;
    }
    return std::move(winners_);
  }

 private:
  /// A decision, or all those of a node's winning tree.
  struct Entry {
    NodeId node = kNone;
    uint64_t decision = 0;

    bool operator==(const Entry&) const = default;
  };
  /// What is still to come, the next entry last.
  using Decisions = std::vector<Entry>;

  bool comes_first(NodeId packing, NodeId rival) {
    Decisions one = decisions_of(packing);
    Decisions other = decisions_of(rival);
    while (!one.empty() && !other.empty() && budget_.spend(1)) {
      if (one.back() == other.back()) {
        one.pop_back();
        other.pop_back();
      } else if (one.back().node == kNone && other.back().node == kNone) {
        return one.back().decision < other.back().decision;
      } else {
        // The higher node is opened first, since the lower may be a part of it.
        Decisions& opened = height_of(one.back()) >= height_of(other.back()) ? one : other;
        const NodeId node = opened.back().node;
        opened.pop_back();
        push_packing(opened, winner_of(winners_, node));
      }
    }
    return false;
  }

  int64_t height_of(Entry entry) const { return entry.node == kNone ? -1 : int64_t{positions_[entry.node]}; }

  Decisions decisions_of(NodeId packing) const {
    Decisions decisions;
    if (!forest_.is_prefix(packing)) decisions.push_back(leaving(packing));
    push_packing(decisions, packing);
    return decisions;
  }

  const Symbol& written_symbol(NodeId packing) const {
    return grammar_.symbol(forest_.grammar->symbol(forest_.symbol(packing)).written);
  }
  bool is_lazy(NodeId packing) const {
    const Symbol& symbol = written_symbol(packing);
    return symbol.expression != nullptr && symbol.expression->lazy;
  }
  /// The decision against another round. For a symbol that has no loop it is always the same, and so does no harm.
  Entry leaving(NodeId packing) const { return {.decision = is_lazy(packing) ? 0 : UINT64_MAX}; }

  /// A left-recursive production is a round of its symbol's loop.
  bool is_round(ProductionId id) const {
    return !grammar_.rhs(id).empty() && grammar_.rhs(id).front() == grammar_.production(id).lhs;
  }

  Entry decision_for(ProductionId id, NodeId packing) const {
    const auto rhs = grammar_.rhs(id);
    if (written_symbol(packing).kind == Symbol::Kind::Optional) return {.decision = rhs.empty() != is_lazy(packing)};
    // Among operators, the binary ones come before the suffixes.
    const bool is_suffix = is_round(id) && rhs.back() != rhs.front();
    return {.decision = 1 + id + (is_suffix ? uint64_t{kNone} : 0)};
  }

  void push_packing(Decisions& decisions, NodeId packing) const {
    const Packing& parts = forest_.packings[packing];
    const ProductionId id = forest_.grammar->production(forest_.production(packing)).written;
    if (id == kNone) return decisions.push_back({parts.right.node()});
    const uint32_t dot = forest_.grammar->dot_of(parts.item);
    if (dot >= 2) push_child(decisions, parts.right);
    if (dot > 2) return decisions.push_back({parts.left.node()});
    const Child first = dot == 2 ? parts.left : parts.right;
    if (is_round(id)) {
      decisions.push_back(decision_for(id, packing));
      decisions.push_back({first.node()});
    } else {
      push_child(decisions, first);
      decisions.push_back(decision_for(id, packing));
    }
  }

  void push_child(Decisions& decisions, Child child) const {
    if (!child.is_node()) return;
    decisions.push_back(leaving(child.node()));
    decisions.push_back({child.node()});
  }

  const Grammar& grammar_;
  const Forest& forest_;
  StepBudget budget_{kMaxPreferenceSteps};
  /// By node: its place in the order from the bottom up.
  std::vector<uint32_t> positions_;
  Winners winners_;
};

}  // namespace

std::optional<PreferredTree> preferred_tree(const Language& language, const Forest& forest, LexerKind lexer) {
  if (!forest.may_fork) return std::nullopt;
  const bool by_order = language.syntax().conventions.first_reading_wins;
  const bool by_priority =
      std::ranges::any_of(language.syntax().rules, [](const Rule& rule) { return rule.priority.has_value(); });
  if (!by_order && !by_priority) return std::nullopt;
  const ForestOrder order = bottom_up(forest);
  if (order.has_cycle) return std::nullopt;
  const std::optional<Winners> winners = by_order ? DecisionOrder(language, forest).winners(order.nodes)
                                                  : winners_by_priority(language, forest, order.nodes, lexer);
  if (!winners || winners->empty()) return std::nullopt;
  bool is_settled = true;
  Tree tree = build_tree(forest, forest.root, 0, [&](NodeId node, uint64_t) {
    const NodeId winner = winner_of(*winners, node);
    is_settled = is_settled && winner != kNone;
    return Pick{winner == kNone ? node : winner};
  });
  if (!is_settled) return std::nullopt;
  return PreferredTree{std::move(tree), by_order ? "order" : "priority"};
}

}  // namespace earley
