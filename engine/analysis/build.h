#pragma once

#include "engine/analysis/language.h"

namespace earley::inline analysis {

/// What the author's tool makes of the file, with all the diagnostics that take too long for a keystroke and need no
/// search: those of Tool::build, and dead tokens.
ToolBuild build_with_tool(const Language& language, const std::stop_token& stop = {});

}  // namespace earley::inline analysis
