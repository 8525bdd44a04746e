#include "engine/analysis/sample_files.h"

#include <algorithm>
#include <filesystem>
#include <set>

namespace earley::inline analysis {

namespace {

using Path = std::filesystem::path;

Path folder_of(const Language& language) { return Path(language.file().path()).parent_path(); }

/// The folder that the pattern names before its first wildcard.
Path fixed_folder(const Language& language, const Sample& sample) {
  const Path fixed = sample.files.substr(0, sample.files.find_first_of("*?[\\"));
  return (folder_of(language) / fixed.parent_path()).lexically_normal();
}

}  // namespace

FoundFiles files_of_sample(const Language& language, const Sample& sample, const FileFinder& finder) {
  FoundFiles found = finder(folder_of(language), sample.files);
  if (found.paths.empty()) return found;
  std::set<std::string> folders;
  for (const std::string& path : found.paths) folders.insert(Path(path).parent_path());

  std::set<std::string> excluded;
  const auto exclude = [&](const std::string& folder, const std::string& pattern) {
    FoundFiles matched = finder(folder, pattern);
    excluded.insert(matched.paths.begin(), matched.paths.end());
  };
  for (const std::string& pattern : sample.excluded) {
    exclude(folder_of(language), pattern);
    exclude(folder_of(language), Path(pattern) / "**");
    if (pattern.find('/') != std::string::npos) continue;
    for (const std::string& folder : folders) exclude(folder, pattern);
  }
  const bool pins_trees =
      std::ranges::any_of(language.tags().samples, [](const Sample& each) { return each.snapshot.has_value(); });
  std::erase_if(found.paths, [&](const std::string& path) {
    return excluded.contains(path) || (pins_trees && path.ends_with(kSnapshotExtension));
  });
  if (found.paths.empty()) found.problem = "matches only files that are left out";
  return found;
}

std::string snapshot_folder(const Language& language, const Sample& sample) {
  const std::string folder = sample.snapshot.value_or("");
  return folder.empty() ? fixed_folder(language, sample) : (folder_of(language) / folder).lexically_normal();
}

std::string snapshot_path(const Language& language, const Sample& sample, const std::string& file) {
  const Path below = Path(file).lexically_relative(fixed_folder(language, sample));
  return (snapshot_folder(language, sample) / below).lexically_normal().string() + std::string(kSnapshotExtension);
}

}  // namespace earley::inline analysis
