#pragma once

#include "engine/earley/tree.h"
#include "engine/frontend/loaded_grammar.h"
#include "engine/notations/lark/expansion.h"
#include "engine/syntax/bracket_tree.h"

namespace earley::lark {

/// How Lark shapes the trees that it returns, with its default options.
///
///     ?sum: _operand ["+" NUMBER] -> add
///
/// Here `"+"` is dropped, and the children of `_operand` take its place. Where the brackets match nothing, a `None`
/// stands for the NUMBER. The node is called `add`. Without that alias, the `?` would replace it by an only child.
class TreeShape {
 public:
  /// Refers to `loaded`. `expansion` may be null.
  TreeShape(const LoadedGrammar& loaded, const Expansion* expansion);

  /// The `None`s that a production leaves: some only for the empty choice of `[…]`.
  uint64_t placeholders_of(ProductionId production) const;
  BracketTree shaped(const Tree& tree, std::string_view text) const;

 private:
  bool has_modifier(const Rule& rule, char modifier) const;
  bool is_inlined(SymbolId symbol) const;
  bool is_dropped_argument(SymbolId terminal) const;
  void mark_dropped(const Expression& expression, ItemId& item);
  void copy_marks(SymbolId from, SymbolId to);
  uint64_t children_left_by(SymbolId helper) const;

  const Syntax& syntax_;
  const Grammar& grammar_;
  /// By item: whether the token after its dot is left out.
  std::vector<bool> is_dropped_;
};

/// As `Tree.pretty()` gives it, without the last line end.
std::string pretty(const BracketTree& tree);

}  // namespace earley::lark
