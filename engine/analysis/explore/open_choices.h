#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "engine/analysis/explore/narrowed_forest.h"

namespace earley::inline analysis {

/// A discriminant that some trees of a forest have, and some lack.
struct OpenChoice {
  Discriminant about;
  /// The trees that have it. Only its first 15 digits are exact.
  Count trees;
  /// Their part of all trees, where that is known.
  std::optional<double> share;
};

struct OpenChoices {
  /// In the order of the text. Of several that the very same trees have, only the one with the fewest words is here.
  std::vector<OpenChoice> listed;
  size_t left_out = 0;
};

struct ChoiceOptions {
  /// Only the choices inside these words, or if there are none, those around them.
  std::optional<Span> selection;
  /// Past this the longer ones are left out.
  size_t most = 200;
  std::stop_token stop;
};

/// Phrases, and steps in the places where no phrase is open. Where trees go round cycles, only steps. It takes time
/// linear in the forest, however many trees there are.
OpenChoices open_choices(NarrowedForest& forest, const ChoiceOptions& options);

}  // namespace earley::inline analysis
