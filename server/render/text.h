// Results as plain text, for lenses, hovers and the terminal. All of it is printable; blocks end in a newline.
#pragma once

#include "engine/analysis/samples.h"
#include "server/render/forest_view.h"
#include "server/render/tool_view.h"
#include "server/render/tree_view.h"

namespace earley::inline render {

/// One line: "2 parses · 1 + (2 * 3) ← Lark | (1 + 2) * 3 · from expr".
std::string sample_title(const Language& language, const SampleResult& result);
/// One line for the results of one `file=` tag, one or more: "3 files · 1 fails: b.json · from value".
std::string files_title(const Language& language, std::span<const SampleResult> results);

/// A numbered line for each competing view: its reading, and the alternative that it uses. `before` is how many
/// readings come before these.
std::string readings_text(std::span<const TreeView> views, size_t before = 0);

/// A line for each node. Past a depth it stops indenting, so that the text stays linear in the tree.
std::string tree_text(const TreeView& view);
inline constexpr size_t kTreesColumns = 88;
/// Competing trees: side by side where they fit in `columns`, else one below the other.
std::string trees_text(std::span<const TreeView> views, size_t columns = kTreesColumns, size_t before = 0);

/// A line for each family, as a grammar whose symbols have spans.
std::string forest_text(const Language& language, const ForestView& forest, std::string_view text);

/// For each place: its readings and their folded trees.
std::string ambiguities_text(const Language& language, std::span<const AmbiguousSpan> places, const WordOf& word_of);

}  // namespace earley::inline render
