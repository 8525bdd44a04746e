#pragma once

#include "server/render/diagrams/rail_shape.h"

namespace earley::inline render {

/// Draws each list as one loop, with its separator on the way back. The sentences stay the same.
///
///     item ("," item)*           ╭── "," ──╮
///     item | list "," item     ──┴─ item ──┴──
///
/// `rule` is the one that the shape is of, or kNone to leave its recursion alone. What a path passes stays as it is
/// written.
RailShape with_lists_as_loops(RailShape shape, RuleId rule);

}  // namespace earley::inline render
