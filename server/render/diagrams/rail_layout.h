#pragma once

#include "server/render/diagrams/drawing.h"
#include "server/render/diagrams/rail_shape.h"

namespace earley::inline render {

/// The shape between a start sign and an end sign, within that many columns where it can be.
///
/// What may be left out hangs below the line, and the way back of a loop is above it. A long sequence wraps, and a long
/// run of narrow branches stands in columns:
///
///                     ╭─ "," ─╮        ──┬────────┬────────╮
///     ├── a ──┬─────┬─┴── c ──┴─╮        ├─ A ─╮  ├─ C ─╮  ├─ E ─╮
///             ╰─ b ─╯           │        ╰─ B ─┤  ╰─ D ─┤  ╰─ F ─┤
///      ╭────────────────────────╯              ╰────────┴────────┴──
///      ╰─ d ── e ─────────────────┤
Drawing lay_out_railroad(const RailShape& shape, uint32_t columns);

}  // namespace earley::inline render
