// A flaw with its places in the main file, which is all that a fix can change.
#pragma once

#include <optional>

#include "engine/ambiguity/verdicts.h"

namespace earley::editing {

/// A Competitor, in the main file.
struct Suspect {
  RuleId rule = kNone;
  uint32_t alternative = 0;
  Span span;
};

/// A flaw that is told at a rule of the main file.
struct KnownFlaw : Flaw {
  RuleId source = kNone;
  /// Of that rule.
  Span name;
  /// Empty if one of them is not in the main file.
  std::vector<Suspect> suspects;
};

std::optional<KnownFlaw> known_flaw(const Language& language, const Flaw& flaw);

/// Those that nothing accepts, the worst first.
std::vector<KnownFlaw> known_flaws(const Language& language, const Verdicts& verdicts);

}  // namespace earley::editing
