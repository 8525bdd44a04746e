#include "engine/frontend/move_trees.h"

#include <algorithm>
#include <cassert>

#include "engine/base/preorder.h"

namespace earley::inline frontend {

// All orders here list a tree's productions, with kNone for each token. None needs recursion, since a list of a million
// items is a tree of that depth.
namespace {

std::vector<ProductionId> preorder_of(const Grammar& grammar, std::span<const ProductionId> postorder) {
  // By node: where its subtree begins. Its last child is just before it, and each other one just before the next's.
  std::vector<uint32_t> begins(postorder.size());
  const auto child_count = [&](uint32_t node) {
    return postorder[node] == kNone ? 0 : grammar.rhs(postorder[node]).size();
  };
  for (uint32_t node = 0; node < postorder.size(); ++node) {
    begins[node] = node;
    for (size_t left = child_count(node); left > 0; --left) begins[node] = begins[begins[node] - 1];
  }
  std::vector<ProductionId> preorder;
  for (std::vector pending{static_cast<uint32_t>(postorder.size() - 1)}; !pending.empty();) {
    const uint32_t node = pending.back();
    pending.pop_back();
    preorder.push_back(postorder[node]);
    for (uint32_t end = node; end > begins[node]; end = begins[end - 1]) pending.push_back(end - 1);
  }
  return preorder;
}

std::vector<ProductionId> written_postorder(const Grammar& rewritten, const Scripts& scripts,
                                            std::span<const ProductionId> preorder) {
  std::vector<ProductionId> postorder;
  auto next = preorder.begin();
  for (std::vector<ScriptStep> pending{{.child = rewritten.production(*next).lhs}}; !pending.empty();) {
    const ScriptStep step = pending.back();
    pending.pop_back();
    const ProductionId production = step.child == kNone ? step.reduction : *next++;
    if (step.child == kNone || production == kNone) {
      postorder.push_back(production);
    } else {
      const Script& script =
          scripts[step.child][production - rewritten.productions_of(rewritten.production(production).lhs).first];
      pending.insert(pending.end(), script.rbegin(), script.rend());
    }
  }
  return postorder;
}

Tree tree_over(const Grammar& grammar, std::span<const ProductionId> preorder, std::span<const Token> tokens) {
  Tree tree;
  // Each open node, with the item that its next child stands at.
  std::vector<std::pair<uint32_t, ItemId>> open;
  uint32_t offset = 0;
  uint32_t first_unstarted = 0;
  for (const ProductionId production : preorder) {
    const auto index = static_cast<uint32_t>(tree.nodes.size());
    const SymbolId symbol = open.empty() ? grammar.production(production).lhs : grammar.after_dot(open.back().second++);
    assert(production == kNone ? grammar.is_terminal(symbol) : grammar.production(production).lhs == symbol);
    tree.nodes.push_back({symbol, production, open.empty() ? uint32_t{kNone} : open.back().first, 0, {offset, offset}});
    if (production != kNone) {
      open.emplace_back(index, grammar.production(production).first_item);
    } else {
      if (symbol != kEndOfInput) tree.nodes[index].span = tokens.front().span;
      if (symbol != kEndOfInput) tokens = tokens.subspan(1);
      for (auto above = open.rbegin(); above != open.rend() && above->first >= first_unstarted; ++above) {
        tree.nodes[above->first].span.begin = tree.nodes[index].span.begin;
      }
      first_unstarted = index + 1;
      offset = tree.nodes[index].span.end;
    }
    for (; !open.empty() && grammar.after_dot(open.back().second) == kNone; open.pop_back()) {
      tree.nodes[open.back().first].span.end = offset;
    }
  }
  assert(open.empty() && tokens.empty());
  set_subtree_ends(tree.nodes);
  return tree;
}

}  // namespace

Tree tree_of_preorder(const Grammar& written, const Grammar& rewritten, const Scripts& scripts,
                      std::span<const ProductionId> preorder, std::span<const Token> tokens) {
  return tree_over(written, preorder_of(written, written_postorder(rewritten, scripts, preorder)), tokens);
}

Tree tree_of_moves(const Grammar& written, const ParserTables& tables, const Scripts* scripts,
                   std::span<const Move> moves, std::span<const Token> tokens) {
  std::vector<ProductionId> order;
  for (const Move move : moves) {
    if (move.kind != Move::Kind::Accept) order.push_back(move.production);
  }
  if (!tables.is_top_down()) order = preorder_of(tables.grammar(), order);
  return scripts != nullptr ? tree_of_preorder(written, tables.grammar(), *scripts, order, tokens)
                            : tree_over(written, order, tokens);
}

}  // namespace earley::inline frontend
