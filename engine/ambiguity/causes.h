#pragma once

#include <array>

#include "engine/ambiguity/verdicts.h"
#include "engine/analysis/text_parser.h"

namespace earley {

/// A node below the root with its symbol and its span, which shows a cycle; or null.
const TreeNode* repeated_root(const Tree& tree);

/// Names what two trees of the witness, which differ at the root, have their difference from.
Flaw explain_flaw(const Language& language, TextParser& parser, const Witness& witness, std::array<Tree, 2> trees);

}  // namespace earley
