#pragma once

#include <cstddef>
#include <map>

namespace earley::editing {

/// Finds a file's habit: the way in which it most often does something.
template <typename Way>
class Votes {
 public:
  void add(const Way& way) { ++counts_[way]; }

  size_t count(const Way& way) const {
    const auto found = counts_.find(way);
    return found == counts_.end() ? 0 : found->second;
  }

  /// `usual` wins a tie.
  Way winner(Way usual = {}) const {
    size_t most = count(usual);
    for (const auto& [way, votes] : counts_) {
      if (votes <= most) continue;
      most = votes;
      usual = way;
    }
    return usual;
  }

 private:
  std::map<Way, size_t> counts_;
};

}  // namespace earley::editing
