// Small views of large trees. They are only for showing: the span of a node says nothing, and a long folded text lacks
// its middle.
#pragma once

#include "engine/analysis/best_readings.h"
#include "server/render/tree_view.h"

namespace earley::inline render {

/// With its deepest parts folded, so that it has about `most_nodes` nodes at most.
TreeView folded_view_of(const Language& language, const Tree& tree, const WordOf& word_of, size_t most_nodes);
/// The same for the only tree of a forest, without building all of it.
TreeView folded_view_of(const Language& language, const Forest& forest, std::string_view text, size_t most_nodes);

/// As `competing_views`, with all that they share folded.
std::vector<TreeView> folded_competing_views(const Language& language, std::span<const Tree> trees,
                                             const WordOf& word_of);

/// How many ranked readings are shown where nobody asks for a number.
inline constexpr size_t kShownReadings = 4;

/// The same, each with its standing. There is more than one reading.
std::vector<TreeView> ranked_views(const Language& language, const BestReadings& best, const WordOf& word_of);

}  // namespace earley::inline render
