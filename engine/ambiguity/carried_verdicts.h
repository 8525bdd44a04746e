// Verdicts are found on open and on save. In between, each lasts for as long as its evidence does:
//   - a proof, while no rule below it changes;
//   - a flaw, while the rules in its two trees do not change;
//   - an heir, while it still reaches such a source;
//   - a conflict, while the rules of its two moves do not change, and the newest tables still have it.
// What lasts is renumbered and relocated, so a warning follows its rule or is dropped. No state is kept along the way,
// so undoing an edit brings the warning back.
#pragma once

#include <set>
#include <tuple>

#include "engine/ambiguity/verdicts.h"

namespace earley::inline ambiguity {

/// The conflicts of one version's tables. They go by names, so they can be looked up for another version.
struct StandingConflicts {
  /// The rule, the token and the kind, as in ExplainedConflict.
  std::set<std::tuple<std::string, std::string, std::string_view>> names;
  size_t count = 0;
  /// As ToolBuild::warns_of_conflicts.
  bool are_news = false;

  bool operator==(const StandingConflicts&) const = default;
};

/// Nothing where the tables could not be built. `build` is the language's.
std::optional<StandingConflicts> standing_conflicts(const Language& language, const ToolBuild& build,
                                                    const std::stop_token& stop);

/// A search has its conflicts only when it is complete. Until then, it can show those that last of the one before.
void borrow_conflicts(const Language& language, Verdicts& incomplete, const Verdicts& carried);

/// `verdicts` are about `searched`, and the result is about `edited`. What does not last is unknown for `reason`.
/// A carried conflict keeps the numbers of the tables that it was found in.
Verdicts carry_verdicts(const Language& searched, const Verdicts& verdicts, const Language& edited,
                        const std::string& reason, const std::optional<StandingConflicts>& newest = std::nullopt);

}  // namespace earley::inline ambiguity
