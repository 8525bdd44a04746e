#include "engine/analysis/causes/undeclared_operator.h"

#include <algorithm>

#include "engine/grammar/lr/actions.h"

namespace earley::inline analysis {
namespace {

/// The nodes that have a token of their own, and an operand at either end.
std::vector<const TreeNode*> operator_nodes(const Grammar& grammar, const Tree& tree) {
  const auto is_terminal = [&](SymbolId symbol) { return grammar.is_terminal(symbol); };
  std::vector<const TreeNode*> nodes;
  for (const TreeNode& node : tree.nodes) {
    if (node.is_token()) continue;
    const auto rhs = grammar.rhs(node.production);
    if (std::ranges::any_of(rhs, is_terminal) && !(is_terminal(rhs.front()) && is_terminal(rhs.back())))
      nodes.push_back(&node);
  }
  return nodes;
}

/// A conflict is settled by the token after a left operand, and by the production's own level after a right one.
SymbolId token_without_level(const Grammar& grammar, ProductionId production) {
  const auto rhs = grammar.rhs(production);
  const auto lacks_level = [&](SymbolId id) { return grammar.is_terminal(id) && grammar.ranks[id].level == kNone; };
  if (!grammar.is_terminal(rhs.front()) && lacks_level(rhs[1])) return rhs[1];
  const SymbolId last = precedence_terminal(grammar, production);
  return !grammar.is_terminal(rhs.back()) && lacks_level(last) ? last : kNone;
}

bool share_an_operand(Span one, Span other) {
  return one.begin < other.end && other.begin < one.end && !one.contains(other) && !other.contains(one);
}

}  // namespace

std::optional<UndeclaredOperator> undeclared_operator(const Grammar& grammar, const std::array<Tree, 2>& trees) {
  if (!grammar.declares_precedence()) return std::nullopt;
  const std::array operators{operator_nodes(grammar, trees[0]), operator_nodes(grammar, trees[1])};
  std::optional<UndeclaredOperator> found;
  for (size_t side = 0; side < 2; ++side) {
    for (const TreeNode* node : operators[side]) {
      const SymbolId token = token_without_level(grammar, node->production);
      if (token == kNone) continue;
      for (const TreeNode* rival : operators[1 - side]) {
        if (!share_an_operand(node->span, rival->span)) continue;
        if (found && found->production != node->production) return std::nullopt;
        if (!found || found->rival == found->production) found = {node->production, token, rival->production};
      }
    }
  }
  return found;
}

}  // namespace earley::inline analysis
