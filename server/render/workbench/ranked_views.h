#pragma once

#include "engine/workbench/best_readings.h"
#include "server/render/tree_view.h"

namespace earley {

/// How many ranked readings are shown where nobody asks for a number.
inline constexpr size_t kShownReadings = 4;

/// Small trees with all that they share folded, each with its standing. There is more than one reading.
std::vector<TreeView> ranked_views(const Language& language, const BestReadings& best, const WordOf& word_of);

}  // namespace earley
