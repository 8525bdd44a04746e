#pragma once

#include "engine/ambiguity/conflicts/findings.h"
#include "engine/ambiguity/verdicts.h"

namespace earley::inline ambiguity {

struct FlawsConflicts {
  /// By flaw: the conflicts that it causes.
  std::vector<ConflictGroup> of_flaw;
  /// By conflict: whether it is among those.
  std::vector<bool> has_flaw;
};

/// An ambiguous conflict goes to the flaw whose trees use most of its two moves and its token.
FlawsConflicts conflicts_by_flaw(const Language& language, const Verdicts& verdicts);

}  // namespace earley::inline ambiguity
