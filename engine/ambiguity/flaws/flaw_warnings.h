#pragma once

#include "engine/ambiguity/flaws/their_conflicts.h"

namespace earley::inline ambiguity {

/// `ambiguous-rule`, the worst first, for the flaws that nothing accepts. Those that are mended together share one. A
/// flaw's conflicts are told in its warning.
std::vector<Diagnostic> flaw_warnings(const Language& language, const Verdicts& verdicts,
                                      const FlawsConflicts& conflicts);

}  // namespace earley::inline ambiguity
