#include "engine/analysis/causes/parting.h"

#include <algorithm>

namespace earley::inline analysis {

namespace {

NodePair highest_difference(const Grammar& grammar, const TreePair& trees) {
  std::vector<NodePair> pending{{0, 0}};
  for (size_t next = 0; next < pending.size(); ++next) {
    const NodePair pair = pending[next];
    if (trees[0].nodes[pair[0]].production != trees[1].nodes[pair[1]].production) return pair;
    const std::array children{trees[0].children(pair[0]), trees[1].children(pair[1])};
    if (children[0].size() != children[1].size()) return pair;
    for (size_t index = 0; index < children[0].size(); ++index) {
      const TreeNode& child = trees[0].nodes[children[0][index]];
      if (child.span != trees[1].nodes[children[1][index]].span) return pair;
      if (grammar.symbol(child.symbol).is_helper()) pending.push_back({children[0][index], children[1][index]});
    }
  }
  return {0, 0};
}

bool is_loop_or_option(const Grammar& grammar, SymbolId symbol) {
  const Symbol::Kind kind = grammar.symbol(symbol).kind;
  return kind == Symbol::Kind::Repetition || kind == Symbol::Kind::Optional;
}

/// The node, and those below it that cover all of its text.
std::vector<uint32_t> chain_below(const Tree& tree, uint32_t top) {
  std::vector<uint32_t> chain{top};
  const Span span = tree.nodes[top].span;
  for (uint32_t index = top + 1; index < tree.nodes[top].end && !span.empty(); ++index) {
    if (tree.nodes[index].span == span && !tree.nodes[index].is_token()) chain.push_back(index);
  }
  return chain;
}

NodePair heads_of(const Grammar& grammar, const TreePair& trees, NodePair parted) {
  std::array chains{chain_below(trees[0], parted[0]), chain_below(trees[1], parted[1])};
  const auto lowest = [&](size_t side) -> const TreeNode& { return trees[side].nodes[chains[side].back()]; };
  // What both lead to does not compete.
  while (chains[0].size() > 1 && chains[1].size() > 1 && lowest(0).production == lowest(1).production) {
    for (std::vector<uint32_t>& chain : chains) chain.pop_back();
  }
  for (size_t side = 0; side < 2; ++side) {
    while (chains[side].size() > 1 &&
           (grammar.rhs(lowest(side).production).size() < 2 || is_loop_or_option(grammar, lowest(side).symbol))) {
      chains[side].pop_back();
    }
  }
  return {chains[0].back(), chains[1].back()};
}

/// Its children; for a repetition, those of all its rounds.
std::vector<uint32_t> parts_of(const Grammar& grammar, const Tree& tree, uint32_t whole) {
  const SymbolId symbol = tree.nodes[whole].symbol;
  const bool repeats = grammar.symbol(symbol).kind == Symbol::Kind::Repetition;
  std::vector<uint32_t> parts;
  for (uint32_t index = whole + 1; index < tree.nodes[whole].end;) {
    const bool is_earlier_rounds = repeats && tree.nodes[index].symbol == symbol && parts.empty();
    if (!is_earlier_rounds) parts.push_back(index);
    index = is_earlier_rounds ? index + 1 : tree.nodes[index].end;
  }
  return parts;
}

/// The last node of a subtree, in preorder, whose span passes the test; or else its top.
template <typename Test>
uint32_t lowest_with(const Tree& tree, uint32_t top, Test test) {
  uint32_t index = tree.nodes[top].end - 1;
  while (index > top && !test(tree.nodes[index].span)) --index;
  return index;
}

std::optional<Parting::Crossing> first_crossing(const Grammar& grammar, const TreePair& trees, NodePair parted) {
  const std::array parts{parts_of(grammar, trees[0], parted[0]), parts_of(grammar, trees[1], parted[1])};
  std::optional<Parting::Crossing> first;
  for (size_t side = 0; side < 2; ++side) {
    for (const uint32_t part : parts[1 - side]) {
      const Span begun = trees[1 - side].nodes[part].span;
      if (begun.empty() || (first && first->token <= begun.begin)) continue;
      const auto crosses = [&](Span span) { return span.begin < begun.begin && begun.begin < span.end; };
      const auto rival =
          std::ranges::find_if(parts[side], [&](uint32_t other) { return crosses(trees[side].nodes[other].span); });
      if (rival == parts[side].end()) continue;
      first = {side, lowest_with(trees[side], *rival, crosses), begun.begin};
    }
  }
  return first;
}

std::optional<size_t> left_grouping_of(const Grammar& grammar, const TreePair& trees, NodePair heads) {
  const auto head = [&](size_t side) -> const TreeNode& { return trees[side].nodes[heads[side]]; };
  const auto has_rival_at = [&](size_t side, uint32_t Span::*edge) {
    return grammar.rhs(head(side).production).size() > 1 && !is_loop_or_option(grammar, head(side).symbol) &&
           std::ranges::any_of(trees[side].nodes, [&](const TreeNode& inner) {
             return inner.production == head(1 - side).production && inner.span.size() < head(side).span.size() &&
                    inner.span.*edge == head(side).span.*edge;
           });
  };
  for (size_t side = 0; side < 2; ++side) {
    if (has_rival_at(side, &Span::begin) && has_rival_at(1 - side, &Span::end)) return side;
  }
  return std::nullopt;
}

/// The nodes that join several parts, but for the rounds of repetitions, by where they end and the inner ones first.
std::vector<uint32_t> phrases_of(const Grammar& grammar, const Tree& tree) {
  std::vector<bool> joins(tree.nodes.size());
  for (const TreeNode& node : std::span(tree.nodes).subspan(1)) {
    if (!node.span.empty() && node.span != tree.nodes[node.parent].span) joins[node.parent] = true;
  }
  std::vector<uint32_t> phrases;
  for (uint32_t index = 0; index < tree.nodes.size(); ++index) {
    if (joins[index] && grammar.symbol(tree.nodes[index].symbol).kind != Symbol::Kind::Repetition)
      phrases.push_back(index);
  }
  std::ranges::sort(phrases, {}, [&](uint32_t index) {
    return std::pair(tree.nodes[index].span.end, tree.nodes[index].span.size());
  });
  return phrases;
}

}  // namespace

std::optional<FirstDifference> find_first_difference(const Grammar& grammar, const TreePair& trees) {
  const std::array phrases{phrases_of(grammar, trees[0]), phrases_of(grammar, trees[1])};
  const auto step_in = [&](size_t side) {
    return
        [&nodes = trees[side].nodes](uint32_t index) { return std::pair(nodes[index].span, nodes[index].production); };
  };
  const auto [one, other] = std::ranges::mismatch(phrases[0], phrases[1], {}, step_in(0), step_in(1));
  const std::array firsts{one == phrases[0].end() ? uint32_t{kNone} : *one,
                          other == phrases[1].end() ? uint32_t{kNone} : *other};
  if (firsts[0] == kNone && firsts[1] == kNone) return std::nullopt;
  const auto end_of = [&](size_t side) {
    const Span span = firsts[side] == kNone ? Span{0, kNone} : trees[side].nodes[firsts[side]].span;
    return std::pair(span.end, span.size());
  };
  const size_t side = end_of(1) < end_of(0) ? 1 : 0;
  const TreeNode& phrase = trees[side].nodes[firsts[side]];
  const Tree& rivals = trees[1 - side];
  const auto crosses = [&](Span span) { return span.begin < phrase.span.end && phrase.span.end < span.end; };
  const auto is_longer = [&](const TreeNode& node) {
    return node.production == phrase.production && node.span.begin == phrase.span.begin &&
           node.span.end > phrase.span.end;
  };
  const bool ends_alike = end_of(0).first == end_of(1).first || !crosses(rivals.nodes[0].span);
  return FirstDifference{side, firsts[side], ends_alike ? firsts[1 - side] : lowest_with(rivals, 0, crosses),
                         std::ranges::any_of(rivals.nodes, is_longer)};
}

Parting find_parting(const Grammar& grammar, const TreePair& trees) {
  const NodePair nodes = highest_difference(grammar, trees);
  const TreeNode& one = trees[0].nodes[nodes[0]];
  const bool divides = one.production == trees[1].nodes[nodes[1]].production ||
                       grammar.symbol(one.symbol).kind == Symbol::Kind::Repetition;
  Parting parting{.nodes = nodes, .heads = divides ? nodes : heads_of(grammar, trees, nodes)};
  parting.left_grouping = left_grouping_of(grammar, trees, parting.heads);
  if (divides) parting.crossing = first_crossing(grammar, trees, nodes);
  return parting;
}

const TreeNode* repeated_root(const Tree& tree) {
  const auto again = std::find_if(tree.nodes.begin() + 1, tree.nodes.end(), [&](const TreeNode& inner) {
    return inner.symbol == tree.nodes[0].symbol && inner.span == tree.nodes[0].span;
  });
  return again == tree.nodes.end() ? nullptr : &*again;
}

}  // namespace earley::inline analysis
