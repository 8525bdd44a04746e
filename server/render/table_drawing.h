#pragma once

#include "server/render/diagrams/drawing.h"
#include "server/render/table_view.h"

namespace earley::inline render {

/// LR states as cards, from left to right. An arrow leads to each from a state that is nearest to the start. A card
/// lists its other ways on, so no lines cross.
Drawing state_drawing(const TableNames& names, const TableView& view);

Link link_to_state(uint32_t state);

}  // namespace earley::inline render
