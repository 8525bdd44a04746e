#pragma once

#include "engine/frontend/tool.h"

namespace earley::antlr {

inline constexpr uint64_t kMaxReadingSteps = 20'000'000;

/// By the earliest alternatives and greedy repetitions. Nothing for a forest with a cycle, and past the limit.
std::optional<ToolReading> first_reading(const LoadedGrammar& loaded, const Forest& forest);

}  // namespace earley::antlr
