// A proof that two grammars have the same rules. It may miss an agreement, and never claims a false one.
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

}  // namespace earley::inline workbench
