// Verdicts are found on open and on save. In between, each lasts for as long as its evidence does:
//   - a proof, while no rule below it changes;
//   - a source of ambiguity, while the rules in its two trees do not change;
//   - an heir, while it still reaches such a source.
// What lasts is renumbered and relocated, so a warning follows its rule or is dropped. No state is kept along the way,
// so undoing an edit brings the warning back.
#pragma once

#include "engine/ambiguity/verdicts.h"

namespace earley::inline ambiguity {

/// `verdicts` are about `searched`, and the result is about `edited`. What does not last is unknown for `reason`.
Verdicts carry_verdicts(const Language& searched, const Verdicts& verdicts, const Language& edited,
                        const std::string& reason);

}  // namespace earley::inline ambiguity
