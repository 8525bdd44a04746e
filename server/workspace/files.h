#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/analysis/samples.h"

namespace earley::inline workspace {

inline bool is_at_or_below(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (folder.ends_with('/') || path.size() == folder.size() || path[folder.size()] == '/');
}

/// The files that are not open in the editor. Any thread may call it.
class Files {
 public:
  virtual ~Files() = default;

  /// Reads files below `roots`, and no others.
  virtual FileLoader loader(const std::vector<std::string>& roots) const = 0;
  virtual FileFinder finder(const std::vector<std::string>& roots) const = 0;
  /// The folder that a file outside the workspace may read below.
  virtual std::string root_of(const std::string& path) const = 0;
  virtual std::vector<std::string> grammars_below(const std::string& folder) const = 0;
};

}  // namespace earley::inline workspace
