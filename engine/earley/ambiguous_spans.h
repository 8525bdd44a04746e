#pragma once

#include "engine/earley/tree.h"

namespace earley::inline parsing {

/// A place where the trees differ, with no smaller such place inside.
struct AmbiguousSpan {
  /// The text that is read in several ways. Empty where only empty rules differ.
  Span span;
  /// The nearest rule around it, numbered as in the grammar as written.
  SymbolId rule = kNone;
  /// How many choices there are at this place.
  size_t choices = 0;
  /// Trees of that rule which differ in the choice made here. At least two. Of a very long rule, only those of
  /// the group or the repetition around the place.
  std::vector<Tree> readings;
};

/// In text order, the first `most` of them, each with up to `most_readings` readings. Empty for a single tree.
std::vector<AmbiguousSpan> smallest_ambiguous_spans(const Forest& forest, size_t most, size_t most_readings);

/// For the first `most` of those places: the nodes of rules from the root down to the nearest one around it.
std::vector<std::vector<NodeId>> paths_to_ambiguous_spans(const Forest& forest, size_t most);

/// The choices in the root rule itself: of its alternative, in its groups and repetitions, or in how it divides the
/// text. Each has trees that differ there. Empty if the root only inherits its ambiguity, or has none.
std::vector<std::vector<Tree>> forks_at_root(const Forest& forest, size_t most, size_t most_readings);

}  // namespace earley::inline parsing
