#pragma once

#include <array>

#include "engine/ambiguity/verdicts.h"
#include "engine/analysis/text_parser.h"

namespace earley::inline ambiguity {

/// Puts two trees of the witness, which differ at the root, into words: their readings, the cause and any winner.
/// Nothing wins in a grammar that its tool refuses.
Flaw explain_flaw(const Language& language, TextParser& parser, const Witness& witness, std::array<Tree, 2> trees,
                  bool is_refused);

/// By token: its text, or its name where it has none to show.
std::vector<std::string> words_of(const Language& language, TextParser& parser, const Witness& witness);

}  // namespace earley::inline ambiguity
