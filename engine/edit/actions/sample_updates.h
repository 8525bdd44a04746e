#pragma once

#include "engine/analysis/samples.h"
#include "engine/edit/text_edit.h"

namespace earley::editing {

/// One sample's results before and after an edit.
struct SampleChange {
  const SampleResult* before;
  /// Null where no sample has that text and rule any more.
  const SampleResult* after;
};

/// A sample may move, so they are paired by their text and their rule.
std::vector<SampleChange> pair_samples(const Language& before, std::span<const SampleResult> old_results,
                                       const Language& after, std::span<const SampleResult> new_results);

/// Edits of the new text, for tags that held and no longer do. `parses=` gets the new count. `@tree` gets the new tree,
/// if that has every group of words that the old one had, but for those of the `reshaped` rules.
Edits sample_updates(const Language& after, std::span<const SampleChange> changes,
                     std::span<const std::string> reshaped);

}  // namespace earley::editing
