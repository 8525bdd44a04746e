#pragma once

#include "engine/earley/forest.h"

namespace earley::inline parsing {

/// Bison's %dprec. Where alternatives that have one match the same text, only those with the highest stay. A forest
/// with a cycle stays as it is, since bison's parser would never finish it.
void apply_dynamic_precedence(Forest& forest);

}  // namespace earley::inline parsing
