// Trees and forests as SVG and as Graphviz's DOT.
#pragma once

#include "protocol/theme.h"
#include "server/render/forest_view.h"
#include "server/render/tree_view.h"

namespace earley::inline render {

/// Side by side, each under its reading. It has no background, and with no theme it is legible on any.
std::string trees_svg(std::span<const TreeView> views, lsp::Theme theme = lsp::Theme::Any);
std::string forest_svg(const Language& language, const ForestView& forest, std::string_view text);

/// Printable text as the inside of a label, where Graphviz would read backslashes and HTML entities.
std::string dot_escaped(std::string_view text);
std::string trees_dot(std::span<const TreeView> views);
std::string forest_dot(const Language& language, const ForestView& forest, std::string_view text);

}  // namespace earley::inline render
