#pragma once

#include <map>
#include <vector>

#include "engine/earley/empty_forest.h"
#include "engine/earley/recognizer/weights.h"

namespace earley::inline parsing {

/// How many empty trees a symbol has, by the terminal that comes next.
class EmptyTrees {
 public:
  using Context = EmptyForest::Context;

  EmptyTrees(const ParseTables& tables, Weights& weights, StepBudget& budget);
  EmptyTrees(const EmptyTrees&) = delete;

  /// Terminals that let the same symbols be empty share a context. kNone stands for any terminal.
  Context context_before(SymbolId terminal) {
    return terminal == kNone || !tables_->is_sensitive[terminal] ? EmptyForest::kPlain : sensitive_context(terminal);
  }

  uint64_t of(SymbolId symbol, Context context) { return count(empties_.of(symbol, context)); }
  /// Of all the symbols before the dot of `item`, which are at least one.
  uint64_t before_dot(ItemId item, Context context) { return count(empties_.before_dot(item, context)); }

  /// It holds every tree that was counted.
  const Forest& forest() const { return forest_; }

 private:
  Context sensitive_context(SymbolId terminal);
  uint64_t count(Child child) {
    if (child.is_none()) return 0;
    return forest_.may_fork && child.is_node() && weights_->counts() ? count_forked(child.node()) : 1;
  }
  uint64_t count_forked(NodeId node);

  const ParseTables* tables_;
  Weights* weights_;
  StepBudget* budget_;
  Forest forest_;
  EmptyForest empties_;
  /// By terminal, or kNone.
  std::vector<Context> contexts_;
  /// The first item of a production for each veto that can forbid an empty tree.
  std::vector<ItemId> vetoed_items_;
  /// By which of those apply.
  std::map<std::vector<bool>, Context> shared_contexts_;
  /// By node, or 0.
  std::vector<uint64_t> counts_;
};

}  // namespace earley::inline parsing
