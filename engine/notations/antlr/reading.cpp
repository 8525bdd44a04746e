#include "engine/notations/antlr/reading.h"

#include "engine/base/step_budget.h"
#include "engine/earley/forest_layers.h"
#include "engine/earley/winners.h"

namespace earley::antlr {
namespace {

/// ANTLR reads from the left and takes, at each decision, the first way on that leads to a parse. So of two trees, the
/// one wins whose decisions come first in dictionary order. A repetition is a decision before each round, and so is a
/// left-recursive rule, which ANTLR turns into a loop over its operators.
class DecisionOrder {
 public:
  DecisionOrder(const LoadedGrammar& loaded, const Forest& forest) : grammar_(loaded.grammar()), forest_(forest) {}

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
  StepBudget budget_{kMaxReadingSteps};
  /// By node: its place in the order from the bottom up.
  std::vector<uint32_t> positions_;
  Winners winners_;
};

}  // namespace

std::optional<ToolReading> first_reading(const LoadedGrammar& loaded, const Forest& forest) {
  if (!forest.may_fork) return std::nullopt;
  const ForestOrder order = bottom_up(forest);
  if (order.has_cycle) return std::nullopt;
  const std::optional<Winners> winners = DecisionOrder(loaded, forest).winners(order.nodes);
  std::optional<Tree> tree = winners ? tree_of_winners(forest, *winners) : std::nullopt;
  if (!tree) return std::nullopt;
  return ToolReading{std::move(*tree), "order"};
}

}  // namespace earley::antlr
