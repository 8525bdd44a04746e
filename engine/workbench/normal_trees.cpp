// The way back from the normal form. A tree is handled as its leftmost derivation: its productions in preorder.
#include <algorithm>

#include "engine/grammar/relations.h"
#include "engine/workbench/normal_form.h"

namespace earley::inline workbench {
namespace {

using LeftmostDerivation = std::vector<ProductionId>;

std::optional<LeftmostDerivation> undo_stage(const NormalStage& stage, const Grammar& before,
                                             const LeftmostDerivation& derivation) {
  using Kind = DerivationPiece::Kind;
  const ShortestSentences shortest(before);
  LeftmostDerivation undone;
  auto next = derivation.begin();
  for (std::vector<DerivationPiece> pending(1); !pending.empty();) {
    if (undone.size() > kMaxRepeatedNodes) return std::nullopt;
    const DerivationPiece piece = pending.back();
    pending.pop_back();
    if (piece.kind == Kind::Production) {
      undone.push_back(piece.id);
    } else if (piece.kind == Kind::Child) {
      const std::span<const DerivationPiece> origin = stage.origin_of(*next++);
      pending.insert(pending.end(), origin.rbegin(), origin.rend());
    } else if (!before.is_terminal(piece.id)) {
      undone.push_back(shortest.production(piece.id));
      const auto rhs = before.rhs(undone.back());
      std::for_each(rhs.rbegin(), rhs.rend(), [&](SymbolId symbol) { pending.push_back({Kind::Nothing, symbol}); });
    }
  }
  return undone;
}

/// As a forest of one tree, for build_tree to lay out.
Tree tree_of_derivation(const Grammar& grammar, const LeftmostDerivation& derivation, std::vector<Token> tokens) {
  Forest forest{.grammar = &grammar, .tokens = std::move(tokens)};
  const auto end_token = static_cast<uint32_t>(forest.tokens.size());
  forest.tokens.emplace_back();
  struct Open {
    ItemId item;
    Child left;
    Child right;
  };
  uint32_t next_token = 0;
  auto next = derivation.begin();
  std::vector<Open> path{{grammar.production(*next++).first_item}};
  const auto take = [&](Child child) {
    Open& open = path.back();
    open = {open.item + 1, forest.prefix(open.item, open.left, open.right), child};
  };
  while (true) {
    const Open open = path.back();
    const SymbolId symbol = grammar.after_dot(open.item);
    if (symbol == kNone) {
      const Child node = forest.add_node(open.item, open.left, open.right);
      path.pop_back();
      if (path.empty()) return build_tree(forest, node.node(), 0, [](NodeId at, uint64_t) { return Pick{at}; });
      take(node);
    } else if (grammar.is_terminal(symbol)) {
      take(Child::of_token(symbol == kEndOfInput ? end_token : next_token++));
    } else {
      path.push_back({grammar.production(*next++).first_item});
    }
  }
}

}  // namespace

std::optional<Tree> NormalForm::original_tree(const Tree& tree) const {
  std::optional<LeftmostDerivation> derivation(std::in_place);
  std::vector<Token> tokens;
  for (const TreeNode& node : tree.nodes) {
    if (node.is_token()) {
      tokens.push_back({node.symbol, node.span});
    } else {
      derivation->push_back(node.production);
    }
  }
  for (size_t stage = stages_.size(); stage-- > 0;) {
    derivation = undo_stage(stages_[stage], stage == 0 ? *written_ : stages_[stage - 1].grammar, *derivation);
    if (!derivation) return std::nullopt;
  }
  return tree_of_derivation(*written_, *derivation, std::move(tokens));
}

}  // namespace earley::inline workbench
