#pragma once

#include <optional>
#include <vector>

#include "engine/analysis/explore/discriminant.h"
#include "engine/earley/count.h"

namespace earley::inline analysis {

/// The trees of a forest that some rulings leave, as a forest again. So all that counts, ranks or draws a forest works
/// on it.
///
/// A ruling gives each node around its words two versions: one with the trees that have the discriminant, and one with
/// those that lack it. To keep [E 2 * 3] in `1 + 2 * 3`:
///
///   E(1 + 2 * 3) → E(1) + E(2 * 3) | E(1 + 2) * E(3)
///
///   with E(2 * 3)        all of it                without E(2 * 3)        nothing
///   with E(1 + 2 * 3)    E(1) + with E(2 * 3)     without E(1 + 2 * 3)    E(1 + 2) * E(3)
///
/// The root becomes its "with" version. The nodes beside the words are shared, so a ruling costs only what lies above
/// them. Here an empty node is not shared between places, so every node has a span.
class NarrowedForest {
 public:
  /// `whole` has a root.
  explicit NarrowedForest(const Forest& whole);

  const Forest& forest() const { return forest_; }

  /// False, with nothing changed, if it would leave no tree.
  bool apply(const Ruling& ruling);
  /// The trees that have it. Nothing if all do, or none.
  std::optional<Count> count_with(const Discriminant& discriminant);
  /// Makes the smallest rule around these words the root, if there is one.
  void descend_to(Span words);

  Span span_of(NodeId node) const { return places_[node].span; }
  /// These give nothing for what users never see. `packing` is one of `node`'s.
  std::optional<Discriminant> phrase_of(NodeId node, NodeId packing) const;
  std::optional<Discriminant> step_of(NodeId node, NodeId packing) const;
  std::optional<Discriminant> phrase_of_token(uint32_t index) const;
  /// Whether the packing itself makes that phrase or takes that step.
  bool has(NodeId node, NodeId packing, const Discriminant& discriminant) const;

 private:
  class Division;

  struct NodePlace {
    /// The end of the token before it.
    uint32_t origin = 0;
    Span span;
  };

  NodeId add_node(const Packing& first, NodePlace place);
  /// Returns the new last packing.
  NodeId append(NodeId last, Packing packing);
  /// `origin` where it has no text.
  uint32_t end_of(Child child, uint32_t origin) const;

  Forest forest_;
  /// By node.
  std::vector<NodePlace> places_;
};

}  // namespace earley::inline analysis
