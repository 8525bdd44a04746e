#pragma once

#include "server/render/table_view.h"

namespace earley::inline render {

/// The productions, the states or the rules' sets, and then the table. A table that is too wide for a grid is listed
/// row by row.
std::string table_text(const TableView& view);
std::string steps_text(std::span<const ParserStep> steps);

/// The states and their transitions, or under LL(1) the table.
std::string table_svg(const TableView& view);
std::string table_dot(const TableView& view);

}  // namespace earley::inline render
