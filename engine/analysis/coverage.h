#pragma once

#include "engine/analysis/samples.h"

namespace earley::inline analysis {

struct UncoveredAlternative {
  RuleId rule = kNone;
  /// An index into Rule::alternatives.
  uint32_t alternative = 0;
  /// One of its productions in the grammar as written.
  ProductionId production = kNone;
  /// For an alternative with no text, its rule's name.
  Location where;
};

/// Of the alternatives of the main file's rules, those that no parse of any `@sample` uses.
struct Coverage {
  size_t alternatives = 0;
  /// In the order written.
  std::vector<UncoveredAlternative> uncovered;

  size_t covered() const { return alternatives - uncovered.size(); }
};

Coverage coverage_of(const Language& language, std::span<const SampleResult> results);

/// An `uncovered-alternative` hint for each.
std::vector<Diagnostic> coverage_diagnostics(const Language& language, const Coverage& coverage);

}  // namespace earley::inline analysis
