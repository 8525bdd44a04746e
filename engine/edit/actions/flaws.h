// What the fixes need of a verdict, in the terms of the syntax and not of the flat grammar.
#pragma once

#include "engine/ambiguity/verdicts.h"

namespace earley::editing {

/// A Competitor, in the main file.
struct Suspect {
  RuleId rule = kNone;
  uint32_t alternative = 0;
  Span span;
};

/// A source of ambiguity in the main file.
struct KnownFlaw {
  RuleId rule = kNone;
  Span name;
  Cause::Kind kind = Cause::Kind::OverlappingAlternatives;
  /// Empty if one of them is not in the main file.
  std::vector<Suspect> suspects;
  /// The witness, as terminals' names, which outlast an edit.
  std::vector<std::string> tokens;
  std::optional<std::string> text;
};

/// Those that are not ambiguous on purpose.
std::vector<KnownFlaw> known_flaws(const Language& language, const Verdicts& verdicts);

}  // namespace earley::editing
