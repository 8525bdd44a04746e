// Tells new findings from those that a baseline has. A finding is known if
//   - the baseline has its id, at the same severity or a worse one; or
//   - the baseline has its summary, under an id that is gone, since its alternative was edited; or
//   - it is a flaw whose trees use only alternatives that the baseline lists.
//
// The last matters since a search has a budget. After rules are moved, it may come upon a flaw that it missed before.
#pragma once

#include "engine/ambiguity/baseline/baseline_file.h"
#include "engine/ambiguity/verdicts.h"
#include "engine/analysis/samples.h"

namespace earley::inline ambiguity {

/// All that a check finds in one grammar.
struct AllFindings {
  const Language& language;
  /// Null where there has been no search.
  const Verdicts* verdicts = nullptr;
  std::span<const SampleResult> samples;
  /// Those that come from neither.
  std::span<const Diagnostic> others;

  /// The search's first, then the samples', then the others.
  std::vector<Diagnostic> diagnostics() const;
};

GrammarBaseline baseline_of(const AllFindings& findings);

struct NewFindings {
  /// In the order of AllFindings::diagnostics.
  std::vector<Diagnostic> diagnostics;
  /// By flaw.
  std::vector<bool> is_known_flaw;
  size_t known_count = 0;
  /// The baseline's findings that are no longer found.
  size_t gone_count = 0;
};

NewFindings new_findings(const AllFindings& findings, const GrammarBaseline& baseline);

}  // namespace earley::inline ambiguity
