#pragma once

#include "protocol/theme.h"
#include "server/render/table_view.h"

namespace earley::inline render {

/// The productions, the states or the rules' sets, and then the table. A table that is too wide for a grid is listed
/// row by row.
std::string table_text(const TableReader& reader, const TableView& view);
std::string steps_text(std::span<const ParserStep> steps);

/// The states and their transitions, or under LL(1) the table.
std::string table_svg(const TableReader& reader, const TableView& view, lsp::Theme theme);
std::string table_dot(const TableReader& reader, const TableView& view);

}  // namespace earley::inline render
