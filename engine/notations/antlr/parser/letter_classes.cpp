#include "engine/notations/antlr/parser/letter_classes.h"

#include <algorithm>
#include <map>
#include <set>

namespace earley::antlr {

LetterClasses::LetterClasses(const Network& network) {
  for (const Ranges& set : network.letters) {
    for (const auto& [first, last] : set) starts_.insert(starts_.end(), {first, last + 1});
  }
  std::ranges::sort(starts_);
  starts_.erase(std::unique(starts_.begin(), starts_.end()), starts_.end());
  classes_.resize(starts_.size());
  const auto for_each_run = [&](const Ranges& set, const auto& visit) {
    for (const auto& range : set) {
      for (size_t run = run_of(range.first); starts_[run] <= range.second; ++run) visit(classes_[run]);
    }
  };
  uint32_t count = 1;
  for (const Ranges& set : network.letters) {
    // Each class that the set touches gives its part inside the set to a new class.
    std::map<uint32_t, uint32_t> parts;
    for_each_run(set, [&](uint32_t& own) { own = parts.try_emplace(own, count + parts.size()).first->second; });
    count += parts.size();
  }
  for (const Ranges& set : network.letters) {
    std::set<uint32_t> inside;
    for_each_run(set, [&](uint32_t own) { inside.insert(own); });
    members_.emplace_back(inside.begin(), inside.end());
  }
}

size_t LetterClasses::run_of(Letter letter) const {
  return std::ranges::upper_bound(starts_, letter) - starts_.begin() - 1;
}

}  // namespace earley::antlr
