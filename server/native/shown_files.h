#pragma once

#include <filesystem>
#include <map>

namespace earley::inline native {

/// The texts that a session has the editor open: read-only files, in a temporary folder that only its owner can read.
/// They go with the session. One that the user has written to all the same is kept.
class ShownFiles {
 public:
  ~ShownFiles();

  /// Writes a new file, so that no editor shows an old copy of it, and returns its path.
  std::filesystem::path add(std::string_view name, std::string_view text);

 private:
  std::filesystem::path folder_;
  /// The hash of each file's text.
  std::map<std::filesystem::path, size_t> written_;
};

}  // namespace earley::inline native
