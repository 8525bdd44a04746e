#pragma once

#include "engine/frontend/loaded_grammar.h"
#include "engine/frontend/tool.h"
#include "engine/notations/lark/expansion.h"

namespace earley::lark {

/// The tree that Lark's Earley parser picks. Nothing where the forest has a cycle, or is too large to follow.
std::optional<ToolReading> earley_reading(const LoadedGrammar& loaded, const Expansion& expansion,
                                          const Forest& forest);

}  // namespace earley::lark
