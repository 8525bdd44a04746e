#pragma once

#include <string>

#include "engine/analysis/samples.h"

namespace earley::inline analysis {

inline constexpr std::string_view kSnapshotExtension = ".snap";

/// What `file=` matches and `except=` does not. In a grammar that pins trees, a snapshot is no sample.
FoundFiles files_of_sample(const Language& language, const Sample& sample, const FileFinder& finder);

/// The folder that a sample's snapshots lie in or below.
std::string snapshot_folder(const Language& language, const Sample& sample);

/// Where the snapshot of one of a sample's files belongs. With `file=in/**/*.sql, snapshot=out`, that of `in/a/b.sql`
/// is `out/a/b.sql.snap`.
std::string snapshot_path(const Language& language, const Sample& sample, const std::string& file);

}  // namespace earley::inline analysis
