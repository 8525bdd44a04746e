// The few proofs that two grammars agree. Each may miss an agreement, and none claims a false one.
#pragma once

#include "engine/workbench/sentences.h"
#include "engine/workbench/terminals.h"

namespace earley {

/// Whether both have the same rules, once precedence is applied, but for their names, their order, and copies of a
/// rule. Then they have the same token sequences, with the same number of trees.
bool have_same_rules(const SentenceJudge& old_side, const SentenceJudge& new_side, const TerminalPairing& pairing,
                     StepBudget& budget);

/// Whether both define the same tokens for the same lexer.
bool have_same_tokens(const Language& old_language, const Language& new_language, const TerminalPairing& pairing);

}  // namespace earley
