#pragma once

#include "engine/ambiguity/verdicts.h"

namespace earley {

/// The sources among `rules`, grouped by the flaw that their witnesses show. An optional `;`, say, is one flaw,
/// although it makes a source of every list of statements.
std::vector<std::vector<const RuleVerdict*>> sources_by_flaw(const Grammar& grammar,
                                                             const std::vector<RuleVerdict>& rules);

}  // namespace earley
