#pragma once

#include <string>
#include <vector>

#include "engine/analysis/explore/open_choices.h"
#include "server/render/folded_view.h"
#include "server/render/forest_view.h"

namespace earley::inline render {

/// The largest forest whose choices are listed, in packings. It is copied.
inline constexpr size_t kMaxExploredPackings = 8'000'000;

/// Where a reader has got to.
struct ExploreOptions {
  std::vector<Ruling> rulings;
  ChoiceOptions choices;
  /// Its `words` follow from the selection.
  TreePart part;
  /// The readings to show, of those that are left.
  size_t first = 0;
  size_t count = 2;
};

/// A discriminant in words.
struct ShownChoice {
  Discriminant about;
  std::string label;
  /// On one line. For a step, "¦" stands where its last symbol starts.
  std::string words;
  /// For a step, its alternative.
  std::string detail;
};

struct ExploredChoice {
  ShownChoice shown;
  /// "4,862", or "about 6.9×10^30".
  std::string leaves;
  std::optional<double> share;
  /// Whether the first reading on show has it.
  bool is_taken = false;
};

struct ExploredRuling {
  ShownChoice shown;
  bool keeps = true;
  /// One that would leave no reading is passed over.
  bool applies = false;
};

struct ExploredReading {
  Tree tree;
  TreeView view;
  /// The index in `tree` of the view's root.
  uint32_t top = 0;
};

/// What an explorer shows of one text.
struct Exploration {
  Count remaining;
  /// "42 of 16,796 parses".
  std::string headline;
  std::vector<ExploredRuling> rulings;
  std::vector<ExploredChoice> choices;
  size_t choices_left_out = 0;
  /// Why there are no choices or fewer readings than there should be, as a sentence. Otherwise empty.
  std::string obstacle;
  size_t first = 0;
  std::vector<ExploredReading> readings;
  /// What is left of the forest, below the selected part.
  ForestView graph;
};

/// `count` is that of all the readings.
Exploration explore(const ReadingList& readings, const Count& count, const ExploreOptions& options);

}  // namespace earley::inline render
