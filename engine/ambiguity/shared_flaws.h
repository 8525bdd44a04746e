#pragma once

#include "engine/ambiguity/verdicts.h"

namespace earley::inline ambiguity {

/// How many of the productions at which its trees part are the source's own. The warning goes to the highest.
int share_of_blame(const Grammar& grammar, const RuleVerdict& source);

/// The sources among `rules`, grouped by the flaw that their witnesses show. An optional `;`, say, is one flaw,
/// although it makes a source of every list of statements.
std::vector<std::vector<const RuleVerdict*>> sources_by_flaw(const Grammar& grammar,
                                                             const std::vector<RuleVerdict>& rules);

}  // namespace earley::inline ambiguity
