#include "server/session/sample_pattern.h"

#include <fnmatch.h>

#include <filesystem>

namespace earley::inline session {

SamplePattern::SamplePattern(const std::string& folder, const std::string& pattern)
    : start_((std::filesystem::path(folder) / pattern.substr(0, pattern.find_first_of("*?[\\"))).lexically_normal()),
      name_(std::filesystem::path(pattern).filename()) {}

bool SamplePattern::may_match(const std::string& path) const {
  return path.starts_with(start_) &&
         fnmatch(name_.c_str(), std::filesystem::path(path).filename().c_str(), FNM_PERIOD) == 0;
}

}  // namespace earley::inline session
