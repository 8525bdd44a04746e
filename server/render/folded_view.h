// Small views of large trees. They are only for showing: a long folded text lacks its middle, and in a view made
// straight from a forest the spans say nothing.
#pragma once

#include <optional>

#include "engine/analysis/best_readings.h"
#include "engine/analysis/explore/reading_list.h"
#include "server/render/tree_view.h"

namespace earley::inline render {

/// With its deepest parts folded, so that it has about `most_nodes` nodes at most.
TreeView folded_view_of(const Language& language, const Tree& tree, const WordOf& word_of, size_t most_nodes);
/// The same for the only tree of a forest, without building all of it.
TreeView folded_view_of(const Language& language, const Forest& forest, std::string_view text, size_t most_nodes);

/// As `competing_views`, with all that they share folded.
std::vector<TreeView> folded_competing_views(const Language& language, std::span<const Tree> trees,
                                             const WordOf& word_of);

/// The same for the first `most` of a list's readings, with their captions and standings. They start
/// at the rule in which they part.
std::vector<TreeView> first_views(const ReadingList& readings, size_t most);

/// What a reader wants to see of a tree.
struct TreePart {
  /// Only the smallest rule around these words.
  std::optional<Span> words;
  /// The spans of the nodes that must be open, however deep they are.
  std::vector<Span> unfolded;
  size_t most_nodes = 1'500;
};

/// The index of the part's top node: the highest of the smallest rules around the words, or else the root.
uint32_t top_of_part(const Grammar& grammar, const Tree& tree, const TreePart& part);
/// One of a list's trees, open near the part's top, on the way to its marks, and where the part asks for it.
TreeView part_view_of(const ReadingList& readings, const Tree& tree, const Standing& standing, const TreePart& part);

/// How many ranked readings are shown where nobody asks for a number.
inline constexpr size_t kShownReadings = 4;

/// The same, each with its standing. There is more than one reading.
std::vector<TreeView> ranked_views(const Language& language, const BestReadings& best, const WordOf& word_of);

}  // namespace earley::inline render
