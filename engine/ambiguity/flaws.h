#pragma once

#include <array>

#include "engine/ambiguity/verdicts.h"
#include "engine/analysis/text_parser.h"

namespace earley::inline ambiguity {

/// Puts two trees of the witness, which differ at the root, into words: their readings, the cause and any winner.
Flaw explain_flaw(const Language& language, TextParser& parser, const Witness& witness, std::array<Tree, 2> trees);

}  // namespace earley::inline ambiguity
