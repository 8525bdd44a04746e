#pragma once

#include <string>

namespace earley::inline session {

/// The pattern of a `file=` sample, for telling which changes on disk concern it.
class SamplePattern {
 public:
  SamplePattern(const std::string& folder, const std::string& pattern);

  /// Only the first folders and the name count, so it is also true of some files that the pattern does not find.
  bool may_match(const std::string& path) const;

 private:
  /// Up to the first wildcard.
  std::string start_;
  std::string name_;
};

}  // namespace earley::inline session
