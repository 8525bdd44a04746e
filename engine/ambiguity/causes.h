#pragma once

#include <array>

#include "engine/ambiguity/verdicts.h"

namespace earley::inline ambiguity {

/// A node below the root with its symbol and its span, which shows a cycle; or null.
const TreeNode* repeated_root(const Tree& tree);

/// Why a sentence has these two trees, which differ at the root. `words` are what its `tokens` are shown as.
Cause find_cause(const Language& language, const std::array<Tree, 2>& trees, std::span<const SymbolId> tokens,
                 std::span<const std::string> words);

}  // namespace earley::inline ambiguity
