#pragma once

#include "engine/frontend/tool.h"

namespace earley::lark {

/// By the greatest sum of priorities. Nothing where they do not settle every choice, and for a forest with a cycle.
std::optional<ToolReading> reading_by_priority(const LoadedGrammar& loaded, const Forest& forest, LexerKind lexer);

}  // namespace earley::lark
