#pragma once

#include "engine/grammar/relations.h"

namespace earley::inline grammar {

/// Writes derivations for people: "S ⇒ a S N ⇒* a S". Helpers never appear: a step through one is part of its rule's
/// step, and one that stands beside the path is replaced by what it most simply matches.
class Derivations {
 public:
  Derivations(const Grammar& grammar, const std::vector<bool>& nullable, const ShortestSentences& shortest);

  /// To ε if the symbol is nullable.
  std::string to_shortest_sentence(SymbolId symbol) const;
  /// A shortest one, of at least one step, from a root to a form with `target` in that corner. Empty if there is none.
  std::string to_corner(std::span<const SymbolId> roots, SymbolId target, Corner corner) const;
  /// From the production of both items to a form where `left` stands just before `right`. The symbol after `before` can
  /// end in `left`, the one after `after` can start with `right`, and all between them is nullable.
  std::string to_neighbours(ItemId before, SymbolId left, ItemId after, SymbolId right) const;

 private:
  using Form = std::vector<SymbolId>;

  /// A form around the symbol that is expanded next. Both sides are stacks, with the nearest symbol on top.
  struct Context {
    Form before;
    SymbolId focus;
    Form after;
  };

  ProductionId simplest_production(SymbolId symbol) const;
  Form visible(std::span<const SymbolId> symbols) const;
  std::vector<ItemId> path(std::span<const SymbolId> roots, SymbolId target, Corner corner) const;
  void descend(ItemId item, Context& context) const;
  Context descended(SymbolId from, SymbolId target, Corner corner) const;
  std::string text_of(std::span<const SymbolId> form) const;
  std::string text_of(const Context& context) const;

  const Grammar* grammar_;
  const std::vector<bool>* nullable_;
  const ShortestSentences* shortest_;
  std::vector<ProductionId> empty_productions_;
};

}  // namespace earley::inline grammar
