#pragma once

#include <filesystem>
#include <mutex>

namespace earley {

/// A temporary folder that only its owner can read. It is made on first use, and goes with all that is in it.
class ScratchFolder {
 public:
  ~ScratchFolder();

  /// From any thread.
  std::filesystem::path path();
  /// Writes a new file, so that no editor shows an old copy of it, and returns its path.
  std::filesystem::path add_file(std::string_view name, std::string_view text);

 private:
  std::mutex mutex_;
  std::filesystem::path path_;
};

}  // namespace earley
