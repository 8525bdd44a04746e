// The few proofs that two grammars agree. Each may miss an agreement, and none claims a false one.
#pragma once

#include "engine/generate/sentences.h"
#include "engine/workbench/terminal_pairing.h"

namespace earley::inline workbench {

/// How alike the rules of two grammars are once precedence is applied, whatever their order. All but Unlike have the
/// same token sequences, with the same number of trees.
enum class RuleLikeness : uint8_t {
  Unlike,
  /// One has copies of a rule, or a group where the other has a rule.
  ButForCopies,
  ButForNames,
  Same,
};

/// It takes no account of predicates.
RuleLikeness likeness_of_rules(const SentenceJudge& old_side, const SentenceJudge& new_side,
                               const TerminalPairing& pairing, StepBudget& budget);

/// Whether both define the same tokens for the same lexer. It takes no account of what a lexer cannot run.
bool have_same_tokens(const Language& old_language, const Language& new_language, const TerminalPairing& pairing);

}  // namespace earley::inline workbench
