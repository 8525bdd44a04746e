#include "server/session/disk_watch.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

#include "engine/analysis/sample_files.h"
#include "engine/notations/registry.h"
#include "server/workspace/files.h"

namespace earley::inline session {

std::string importable_files() {
  std::vector<std::string_view> extensions = grammar_extensions();
  for (const FrontEnd* front_end : front_ends()) {
    const Notation& notation = front_end->notation;
    for (const std::string_view extension : notation.extensions) {
      if (notation.import_words.empty()) std::erase(extensions, extension);
    }
    extensions.insert(extensions.end(), notation.helper_extensions.begin(), notation.helper_extensions.end());
  }
  for (std::string_view& extension : extensions) extension.remove_prefix(1);
  return fmt::format("**/*.{{{}}}", fmt::join(extensions, ","));
}

void Dependencies::take_sample_patterns(const Language& language) {
  const std::filesystem::path folder = std::filesystem::path(language.file().path()).parent_path();
  sample_patterns_.clear();
  for (const Sample& sample : language.tags().samples) {
    if (sample.files.empty()) continue;
    const size_t wildcard = sample.files.find_first_of("*?[\\");
    sample_patterns_.push_back({(folder / sample.files.substr(0, wildcard)).lexically_normal(),
                                std::filesystem::path(sample.files).filename(),
                                sample.files.find('/', wildcard) != std::string::npos || sample.files.ends_with("**")});
    if (sample.snapshot)
      sample_patterns_.push_back({snapshot_folder(language, sample), fmt::format("*{}", kSnapshotExtension), true});
  }
}

bool Dependencies::may_be_sample(const std::string& path) const {
  return std::ranges::any_of(sample_patterns_, [&](const SamplePattern& pattern) {
    return path.starts_with(pattern.start) &&
           fnmatch(pattern.name.c_str(), std::filesystem::path(path).filename().c_str(), FNM_PERIOD) == 0;
  });
}

Dependencies::Impact Dependencies::impact_of(const DiskChange& change) const {
  Impact impact = may_be_sample(change.path) ? Impact::Samples : Impact::None;
  for (auto path = paths.lower_bound(change.path); path != paths.end() && path->starts_with(change.path); ++path) {
    if (is_at_or_below(*path, change.path))
      impact = std::max(impact, may_be_sample(*path) ? Impact::Samples : Impact::Grammar);
  }
  const auto may_bring_samples = [&](const SamplePattern& pattern) {
    return is_at_or_below(pattern.start, change.path) ||
           (pattern.has_open_folders && change.path.starts_with(pattern.start));
  };
  if (change.is_creation && std::ranges::any_of(sample_patterns_, may_bring_samples))
    return std::max(impact, Impact::Samples);
  return impact;
}

}  // namespace earley::inline session
