// Which changes on disk concern a document.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "engine/analysis/language.h"

namespace earley::inline session {

/// A glob for the files that a grammar of any notation can import.
std::string importable_files();

/// An editor reports a folder that is deleted, or moved into place, as one change.
struct DiskChange {
  std::string path;
  bool is_creation = false;
};

/// The other files that one document rests on.
class Dependencies {
 public:
  /// From the lightest.
  enum class Impact : uint8_t { None, Samples, Grammar };

  void take_sample_patterns(const Language& language);
  bool has_sample_patterns() const { return !sample_patterns_.empty(); }
  /// It errs on the safe side.
  Impact impact_of(const DiskChange& change) const;

  /// The files that it has asked for, found or not.
  std::set<std::string> paths;

 private:
  /// Of `inputs/**/*.txt` in /project: "/project/inputs/", "*.txt" and true.
  struct SamplePattern {
    std::string start;
    std::string name;
    bool has_open_folders = false;
  };

  bool may_be_sample(const std::string& path) const;

  std::vector<SamplePattern> sample_patterns_;
};

}  // namespace earley::inline session
