#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace earley::inline lexer {

/// Tries every way through code that asks yes-or-no questions, by running that code again and again:
///
///     Ways ways;
///     do {
///       if (ways.takes_detour()) a(); else if (ways.takes_detour()) b(); else c();
///     } while (ways.advance());    // c, b, a
class Ways {
 public:
  bool takes_detour() {
    if (next_ == answers_.size()) answers_.push_back(false);
    return answers_[next_++];
  }

  /// Returns whether there is another way.
  bool advance() {
    while (!answers_.empty() && answers_.back()) answers_.pop_back();
    if (answers_.empty()) return false;
    answers_.back() = true;
    next_ = 0;
    return true;
  }

  /// On this way so far.
  uint32_t questions() const { return static_cast<uint32_t>(next_); }
  uint32_t detours() const { return static_cast<uint32_t>(std::count(answers_.begin(), answers_.end(), true)); }

 private:
  std::vector<bool> answers_;
  size_t next_ = 0;
};

}  // namespace earley::inline lexer
