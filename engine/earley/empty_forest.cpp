#include "engine/earley/empty_forest.h"

#include <algorithm>

#include "engine/grammar/relations.h"

namespace earley::inline parsing {

EmptyForest::EmptyForest(const ParseTables& tables)
    : tables_(&tables), contexts_(1), context_of_(tables.grammar->terminal_count(), kPlain) {
  contexts_[kPlain].children.resize(tables.grammar->symbol_count());
}

void EmptyForest::reset(Forest& forest) {
  forest_ = &forest;
  for (const auto& [context, symbol] : made_) contexts_[context].children[symbol] = {};
  for (const auto& [context, item] : made_prefixes_) contexts_[context].prefixes[item] = {};
  made_.clear();
  made_prefixes_.clear();
  filled_ = 0;
}

EmptyForest::Context EmptyForest::context_before(uint32_t token) {
  const SymbolId terminal = forest_->tokens[token].terminal;
  if (!tables_->grammar->is_terminal(terminal) || !tables_->is_sensitive[terminal]) return kPlain;
  if (context_of_[terminal] == kPlain) {
    context_of_[terminal] = static_cast<Context>(contexts_.size());
    contexts_.push_back({.next_terminal = terminal, .children = std::vector<Child>(tables_->grammar->symbol_count())});
  }
  if (terminal == kEndOfInput) contexts_[context_of_[terminal]].children[kEndOfInput] = Child::of_token(token);
  return context_of_[terminal];
}

bool EmptyForest::is_empty(SymbolId symbol, ContextData& context) const {
  const bool at_end = context.next_terminal == kEndOfInput;
  if (context.grounded.empty()) {
    const Grammar& grammar = *tables_->grammar;
    std::vector<bool> vetoed(grammar.production_count());
    for (const ProductionId id : grammar.productions()) {
      vetoed[id] = tables_->vetoes(grammar.production(id).first_item, context.next_terminal);
    }
    context.grounded = deriving_productions(grammar, {kEndOfInput, kEndOfInput + (at_end ? 1 : 0)}, vetoed);
  }
  return symbol == kEndOfInput ? at_end : context.grounded[symbol] != kNone;
}

Child EmptyForest::build(SymbolId symbol, Context context) {
  if (!is_empty(symbol, contexts_[context])) return {};
  const Child child = reserve(symbol, context);
  for (; filled_ < made_.size(); ++filled_) fill(made_[filled_].second, context);
  return child;
}

Child EmptyForest::reserve(SymbolId symbol, Context context) {
  Child& child = contexts_[context].children[symbol];
  if (child.is_none()) {
    child = Child::of_node(forest_->packings.add({}));
    made_.emplace_back(context, symbol);
  }
  return child;
}

void EmptyForest::fill(SymbolId symbol, Context context) {
  const Grammar& grammar = *tables_->grammar;
  ContextData& data = contexts_[context];
  const NodeId node = data.children[symbol].node();
  const Packing first = packing_of(data.grounded[symbol], context);
  forest_->packings[node] = first;
  for (const ProductionId id : grammar.productions_of(symbol)) {
    if (id == data.grounded[symbol] || tables_->vetoes(grammar.production(id).first_item, data.next_terminal) ||
        !std::ranges::all_of(grammar.rhs(id), [&](SymbolId part) { return is_empty(part, data); })) {
      continue;
    }
    forest_->add_packing(node, packing_of(id, context));
  }
}

Packing EmptyForest::packing_of(ProductionId production, Context context) {
  Packing packing{tables_->grammar->production(production).first_item, {}, {}, kNone};
  for (const SymbolId symbol : tables_->grammar->rhs(production)) {
    const Child left = forest_->prefix(packing.item, packing.left, packing.right);
    packing = {packing.item + 1, left, reserve(symbol, context), kNone};
  }
  return packing;
}

Child EmptyForest::before_dot(ItemId item, Context context) {
  std::vector<Child>& prefixes = contexts_[context].prefixes;
  prefixes.resize(tables_->items.size());
  ItemId at = item;
  while (tables_->items[at].dot > 0 && prefixes[at].is_none()) --at;
  for (; at < item; ++at) {
    const Child next = of(tables_->items[at].next, context);
    if (next.is_none()) return {};
    prefixes[at + 1] = forest_->prefix(at + 1, prefixes[at], next);
    made_prefixes_.emplace_back(context, at + 1);
  }
  return prefixes[item];
}

}  // namespace earley::inline parsing
