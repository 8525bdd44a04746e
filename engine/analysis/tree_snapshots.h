#pragma once

#include <optional>
#include <string>

#include "engine/analysis/samples.h"

namespace earley::inline analysis {

/// Why a sample and its snapshot do not agree.
struct SnapshotFinding {
  Severity severity = Severity::Error;
  std::string_view code;
  /// In the sample's text.
  Span where;
  std::string message;
};

/// Compares the tree that the tool builds of an accepted sample with the snapshot at `path`. With a writer in the
/// options, it makes the two agree.
///
/// A snapshot has a line for each node, so that a diff shows what changed. An only child shares its parent's line:
///
///     earley-ls snapshot 1
///     sum
///       product > number "1"
///       "+"
///       product > number "2"
std::optional<SnapshotFinding> check_snapshot(const Language& language, const SampleResult& result,
                                              const std::string& path, const SampleOptions& options);

}  // namespace earley::inline analysis
