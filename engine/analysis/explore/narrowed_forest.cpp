#include "engine/analysis/explore/narrowed_forest.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "engine/earley/forest_layers.h"
#include "engine/earley/node_spans.h"

namespace earley::inline analysis {

/// The two versions of the nodes around one discriminant.
class NarrowedForest::Division {
 public:
  enum Side : uint8_t { Without, With };

  Division(NarrowedForest& owner, const Discriminant& discriminant)
      : owner_(owner), forest_(owner.forest_), discriminant_(discriminant), slots_(forest_.packings.size(), kNone) {
    find_nodes_around();
    // First each version gets a packing whose children exist already, so following first packings ends on cycles too.
    for (bool has_grown = true; has_grown;) {
      has_grown = false;
      for (Versions& versions : around_) has_grown = begin(versions, Without) + begin(versions, With) > 0 || has_grown;
    }
    for (const Versions& versions : around_) {
      for (const Side side : {Without, With}) complete(versions, side);
    }
  }

  /// kNone where that side has no tree.
  NodeId root(Side side) const {
    const std::optional<Child> found = version(Child::of_node(forest_.root), side);
    return found ? found->node() : NodeId(kNone);
  }

 private:
  struct Versions {
    NodeId original;
    std::array<NodeId, 2> by_side{kNone, kNone};
  };

  bool is_around(Child child) const {
    if (!child.is_node()) return false;
    const NodePlace& place = owner_.places_[child.node()];
    return Span{place.origin, place.span.end}.contains(discriminant_.span);
  }

  /// Children first, but for cycles.
  void find_nodes_around() {
    std::vector<std::pair<NodeId, bool>> pending;
    const auto reach = [&](Child child) {
      if (is_around(child) && slots_[child.node()] == kNone) pending.emplace_back(child.node(), false);
    };
    for (reach(Child::of_node(forest_.root)); !pending.empty();) {
      const auto [node, is_finished] = pending.back();
      pending.pop_back();
      if (is_finished) {
        slots_[node] = static_cast<uint32_t>(around_.size());
        around_.push_back({node});
      } else if (slots_[node] == kNone) {
        slots_[node] = 0;
        pending.emplace_back(node, true);
        for_each_packing(forest_, node, [&](NodeId packing) {
          reach(forest_.packings[packing].left);
          reach(forest_.packings[packing].right);
        });
      }
    }
  }

  std::optional<Child> version(Child child, Side side) const {
    if (is_around(child)) {
      const NodeId node = around_[slots_[child.node()]].by_side[side];
      return node == kNone ? std::nullopt : std::optional(Child::of_node(node));
    }
    const bool has_it = child.is_token() && owner_.phrase_of_token(child.token()) == discriminant_;
    return has_it == (side == With) ? std::optional(child) : std::nullopt;
  }

  /// No two have a tree in common: it is in the left child, or else in the right one.
  template <typename Visit>
  void for_each_way(NodeId node, Side side, Visit visit) const {
    for_each_packing(forest_, node, [&](NodeId at) {
      const Packing packing = forest_.packings[at];
      const auto offer = [&](std::optional<Child> left, std::optional<Child> right) {
        if (left && right) visit(Packing{packing.item, *left, *right, kNone});
      };
      if (owner_.has(node, at, discriminant_)) {
        if (side == With) offer(packing.left, packing.right);
        return;
      }
      if (side == With) offer(version(packing.left, With), packing.right);
      offer(version(packing.left, Without), version(packing.right, side));
    });
  }

  /// Returns how many nodes it has added.
  int begin(Versions& versions, Side side) {
    NodeId& made = versions.by_side[side];
    if (made != kNone) return 0;
    for_each_way(versions.original, side, [&](const Packing& way) {
      if (made == kNone) made = owner_.add_node(way, owner_.places_[versions.original]);
    });
    return made == kNone ? 0 : 1;
  }

  void complete(const Versions& versions, Side side) {
    NodeId last = versions.by_side[side];
    if (last == kNone) return;
    const Packing first = forest_.packings[last];
    for_each_way(versions.original, side, [&](const Packing& way) {
      if (way.item != first.item || way.left != first.left || way.right != first.right) last = owner_.append(last, way);
    });
  }

  NarrowedForest& owner_;
  const Forest& forest_;
  Discriminant discriminant_;
  /// By node: its index in `around_`.
  std::vector<uint32_t> slots_;
  std::vector<Versions> around_;
};

NarrowedForest::NarrowedForest(const Forest& whole) {
  forest_.grammar = whole.grammar;
  forest_.tokens = whole.tokens;
  forest_.token_origins = whole.token_origins;
  forest_.is_stream = whole.is_stream;
  forest_.may_fork = whole.may_fork;

  NodeSpans spans(whole);
  std::vector<NodeId> copies(whole.packings.size(), kNone);
  std::map<std::pair<NodeId, uint32_t>, NodeId> empty_copies;
  std::vector<std::pair<NodeId, NodeId>> unfilled;
  const auto copy_of = [&](Child child, uint32_t origin) {
    if (!child.is_node()) return child;
    if (copies[child.node()] != kNone) return Child::of_node(copies[child.node()]);
    const std::optional<Span> span = spans.of(child);
    NodeId& copy = span ? copies[child.node()] : empty_copies.try_emplace({child.node(), origin}, kNone).first->second;
    if (copy == kNone) {
      copy = add_node(whole.packings[child.node()], {origin, span.value_or(Span{origin, origin})});
      unfilled.emplace_back(child.node(), copy);
    }
    return Child::of_node(copy);
  };

  forest_.root = copy_of(Child::of_node(whole.root), 0).node();
  while (!unfilled.empty()) {
    const NodeId node = unfilled.back().first;
    NodeId last = unfilled.back().second;
    unfilled.pop_back();
    const uint32_t origin = places_[last].origin;
    for_each_packing(whole, node, [&](NodeId at) {
      const Child left = copy_of(whole.packings[at].left, origin);
      const Packing copy{whole.packings[at].item, left, copy_of(whole.packings[at].right, end_of(left, origin)), kNone};
      if (at == node) {
        forest_.packings[last] = copy;
      } else {
        last = append(last, copy);
      }
    });
  }
}

bool NarrowedForest::apply(const Ruling& ruling) {
  const NodeId root = Division(*this, ruling.about).root(ruling.keeps ? Division::With : Division::Without);
  if (root != kNone) forest_.root = root;
  return root != kNone;
}

std::optional<Count> NarrowedForest::count_with(const Discriminant& discriminant) {
  const uint32_t size = forest_.packings.size();
  const Division division(*this, discriminant);
  std::optional<Count> count;
  if (division.root(Division::With) != kNone && division.root(Division::Without) != kNone) {
    const NodeId root = std::exchange(forest_.root, division.root(Division::With));
    count = count_trees(forest_);
    forest_.root = root;
  }
  forest_.packings.truncate(size);
  return count;
}

void NarrowedForest::descend_to(Span words) {
  // Of those with one span, the highest comes last.
  for (const NodeId node : bottom_up(forest_).nodes) {
    const Span span = span_of(node);
    if (span.contains(words) && span.size() <= span_of(forest_.root).size() && phrase_of(node, node)) {
      forest_.root = node;
    }
  }
}

std::optional<Discriminant> NarrowedForest::phrase_of(NodeId node, NodeId packing) const {
  if (finished_production(forest_, packing) == kNone) return std::nullopt;
  const Symbol& symbol = forest_.grammar->symbol(forest_.symbol(packing));
  if (forest_.grammar->symbol(symbol.written).is_helper()) return std::nullopt;
  return Discriminant::phrase(symbol.written, span_of(node));
}

std::optional<Discriminant> NarrowedForest::step_of(NodeId node, NodeId packing) const {
  const Grammar& grammar = *forest_.grammar;
  const Production& production = grammar.production(forest_.production(packing));
  if (production.written == kNone) return std::nullopt;
  const Span span = span_of(node);
  const Packing& parts = forest_.packings[packing];
  return Discriminant{span, grammar.symbol(production.lhs).written, production.written, grammar.dot_of(parts.item),
                      std::max(end_of(parts.left, span.begin), span.begin)};
}

std::optional<Discriminant> NarrowedForest::phrase_of_token(uint32_t index) const {
  const Token& token = forest_.tokens[index];
  if (token.terminal == kEndOfInput) return std::nullopt;
  return Discriminant::phrase(token.terminal, token.span);
}

bool NarrowedForest::has(NodeId node, NodeId packing, const Discriminant& discriminant) const {
  return span_of(node) == discriminant.span &&
         (discriminant.is_step() ? step_of(node, packing) : phrase_of(node, packing)) == discriminant;
}

NodeId NarrowedForest::add_node(const Packing& first, NodePlace place) {
  const NodeId node = forest_.add_node(first.item, first.left, first.right).node();
  places_.resize(forest_.packings.size());
  places_[node] = place;
  return node;
}

NodeId NarrowedForest::append(NodeId last, Packing packing) {
  const NodeId added = forest_.packings.add(packing);
  forest_.packings[last].next = added;
  forest_.may_fork = true;
  return added;
}

uint32_t NarrowedForest::end_of(Child child, uint32_t origin) const {
  if (child.is_node()) return span_of(child.node()).end;
  if (child.is_none() || forest_.tokens[child.token()].terminal == kEndOfInput) return origin;
  return forest_.tokens[child.token()].span.end;
}

}  // namespace earley::inline analysis
