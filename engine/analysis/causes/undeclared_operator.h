#pragma once

#include <array>
#include <optional>

#include "engine/earley/tree.h"

namespace earley::inline analysis {

/// An operator that yacc's declarations leave out. It upsets every rule that has an operator on the same operands.
struct UndeclaredOperator {
  ProductionId production = kNone;
  /// The token that has no level.
  SymbolId token = kNone;
  /// A declared operator that takes its operand in the other tree, or else `production` itself.
  ProductionId rival = kNone;
};

/// Nothing unless the grammar declares precedence, and just one of the operators that compete in the trees has none.
std::optional<UndeclaredOperator> undeclared_operator(const Grammar& grammar, const std::array<Tree, 2>& trees);

}  // namespace earley::inline analysis
