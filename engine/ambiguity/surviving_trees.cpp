#include "engine/ambiguity/surviving_trees.h"

#include <algorithm>
#include <utility>

#include "engine/analysis/bottom_up_actions.h"
#include "engine/grammar/lr/actions.h"

namespace earley::inline ambiguity {
namespace {

/// An LR(0) parser with no tables: its stack holds each state's items.
class ItemStack {
 public:
  ItemStack(const Grammar& grammar, SymbolId start, StepBudget& budget)
      : grammar_(grammar), budget_(budget), predicted_in_(grammar.symbol_count()) {
    budget_.spend(grammar.symbol_count() / 16);
    std::vector<ItemId> items;
    ++state_count_;
    predict(start, items);
    push(std::move(items));
  }

  /// Shifts a token, or reduces to a rule.
  void act(const TreeNode& node) {
    if (!node.is_token()) states_.resize(states_.size() - grammar_.production(node.production).length);
    std::vector<ItemId> items;
    for (const ItemId item : states_.back()) {
      if (grammar_.after_dot(item) == node.symbol) items.push_back(item + 1);
    }
    budget_.spend(20 + states_.back().size() / 4);
    ++state_count_;
    push(std::move(items));
  }

  /// Whether a declaration would remove that action before `next`, if every reduction here had `next` as a look-ahead.
  bool may_remove(const TreeNode& node, SymbolId next) const {
    const auto shifts_next = [&](ItemId item) { return grammar_.after_dot(item) == next; };
    if (grammar_.ranks[next].level == kNone || std::ranges::none_of(states_.back(), shifts_next)) return false;
    return std::ranges::any_of(states_.back(), [&](ItemId item) {
      if (grammar_.after_dot(item) != kNone) return false;
      const ProductionId reduced = grammar_.production_of(item);
      const auto winner = declared_winner(grammar_, reduced, next);
      return winner && removes_action(*winner, reduced, node.production);
    });
  }

 private:
  void predict(SymbolId symbol, std::vector<ItemId>& items) {
    if (symbol == kNone || std::exchange(predicted_in_[symbol], state_count_) == state_count_) return;
    for (const ProductionId id : grammar_.productions_of(symbol)) items.push_back(grammar_.production(id).first_item);
  }

  void push(std::vector<ItemId> items) {
    for (size_t next = 0; next < items.size(); ++next) predict(grammar_.after_dot(items[next]), items);
    budget_.spend(items.size());
    states_.push_back(std::move(items));
  }

  const Grammar& grammar_;
  StepBudget& budget_;
  std::vector<std::vector<ItemId>> states_;
  std::vector<uint32_t> predicted_in_;
  uint32_t state_count_ = 0;
};

}  // namespace

bool surely_survives_precedence(const Grammar& grammar, const Tree& tree, StepBudget& budget) {
  ItemStack stack(grammar, tree.nodes[0].symbol, budget);
  for (const auto& [node, next] : bottom_up_actions(tree)) {
    if (budget.exhausted() || stack.may_remove(*node, next)) return false;
    stack.act(*node);
  }
  return true;
}

}  // namespace earley::inline ambiguity
