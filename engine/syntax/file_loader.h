#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/text/source_file.h"

namespace earley::inline syntax {

/// A file, or why there is none, worded to follow its path: "does not exist", "is outside the workspace".
struct LoadedFile {
  SharedFile file;
  std::string problem;
};

/// The engine's only way to other files. `path` is normalised.
using FileLoader = std::function<LoadedFile(const std::string& path)>;

/// Where a reader finds what a file imports.
struct Imports {
  /// An empty loader finds nothing.
  FileLoader loader;
  /// The user's own folders, to look in after those that the notation's tool looks in.
  std::vector<std::string> folders;
  /// The path of a scanner to read in place of what `@scanner` names, or empty.
  std::string scanner;
};

}  // namespace earley::inline syntax
