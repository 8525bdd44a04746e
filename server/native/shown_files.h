#pragma once

#include <filesystem>
#include <mutex>

namespace earley::inline native {

/// The texts that a session has the editor open, in a temporary folder that only its owner can read. The folder is
/// made on first use, and goes with the session.
class ShownFiles {
 public:
  ~ShownFiles();

  /// Writes a new file, so that no editor shows an old copy of it, and returns its path. From any thread.
  std::filesystem::path add(std::string_view name, std::string_view text);

 private:
  std::mutex mutex_;
  std::filesystem::path folder_;
};

}  // namespace earley::inline native
