#include "engine/ambiguity/fork_looks.h"

#include <algorithm>

#include "engine/base/hash_index.h"
#include "engine/earley/node_spans.h"

namespace earley::inline ambiguity {

namespace {

constexpr size_t kMostWaysOfFork = 6;

class ForkViewer {
 public:
  explicit ForkViewer(const Forest& forest) : forest_(forest), spans_(forest) {}

  ForkLook view(NodeId one, NodeId other) {
    const std::array items{forest_.packings[one].item, forest_.packings[other].item};
    const Span tokens = spans_.of(Child::of_node(one)).value_or(Span{});
    ForkLook fork{items, tokens, mix_hash(hash_of_item(items[0]), hash_of_item(items[1]))};
    uint32_t disputed = tokens.begin;
    if (items[0] != items[1]) {
      fork.shape = mix_hash(mix_hash(fork.site, head_of(one)), head_of(other));
    } else {
      if (division(one, tokens) > division(other, tokens)) std::swap(one, other);
      // Where the right part is all of the text, the boundary that the other way has is the one in dispute.
      if (division(one, tokens) == tokens.begin) std::swap(one, other);
      disputed = division(one, tokens);
      const Child right = forest_.packings[one].right;
      fork.shape =
          mix_hash(mix_hash(fork.site, crossing_of(other, disputed)), right.is_node() ? head_of(right.node()) : 0);
    }
    fork.look = mix_hash(fork.shape, disputed < tokens.end ? uint32_t{forest_.tokens[disputed].terminal} : 0);
    return fork;
  }

 private:
  /// The copies that precedence makes of an item look alike.
  uint64_t hash_of_item(ItemId item) const {
    const Grammar& grammar = *forest_.grammar;
    return mix_hash(grammar.production(grammar.production_of(item)).written, grammar.dot_of(item));
  }

  uint32_t division(NodeId packing, Span whole) {
    const std::optional<Span> right = spans_.of(forest_.packings[packing].right);
    return right ? right->begin : whole.end;
  }

  /// The first item, on the way down, that has text on both of its sides.
  uint64_t head_of(NodeId packing) {
    while (true) {
      const Packing& parts = forest_.packings[packing];
      const bool has_left = spans_.of(parts.left).has_value();
      const bool has_right = spans_.of(parts.right).has_value();
      if (has_left && has_right) return hash_of_item(parts.item);
      const Child only = has_left ? parts.left : parts.right;
      if (has_left == has_right || !only.is_node()) return 0;
      packing = only.node();
    }
  }

  /// The item that divides its text at `place`.
  uint64_t crossing_of(NodeId packing, uint32_t place) {
    while (true) {
      const Packing& parts = forest_.packings[packing];
      const auto crosses = [&](Child child) {
        const std::optional<Span> span = spans_.of(child);
        return span && span->begin < place && place < span->end;
      };
      if (!crosses(parts.left) && !crosses(parts.right)) return hash_of_item(parts.item);
      packing = (crosses(parts.left) ? parts.left : parts.right).node();
    }
  }

  const Forest& forest_;
  NodeSpans spans_;
};

}  // namespace

std::vector<ForkLook> looks_of_forks(const Forest& forest) {
  if (!forest.may_fork) return {};
  ForkViewer viewer(forest);
  std::vector<bool> is_later_packing(forest.packings.size());
  std::vector<ForkLook> looks;
  for (NodeId node = 0; node < forest.packings.size(); ++node) {
    if (forest.forks(node)) is_later_packing[forest.packings[node].next] = true;
  }
  for (NodeId node = 0; node < forest.packings.size(); ++node) {
    if (!forest.forks(node) || is_later_packing[node]) continue;
    const std::vector<NodeId> ways = forest.packings_of(node);
    for (size_t way = 1; way < std::min(ways.size(), kMostWaysOfFork); ++way)
      looks.push_back(viewer.view(ways[0], ways[way]));
  }
  return looks;
}

}  // namespace earley::inline ambiguity
