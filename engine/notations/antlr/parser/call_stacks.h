#pragma once

#include <unordered_map>
#include <vector>

#include "engine/base/ids.h"

namespace earley::antlr {

/// Stacks of places, each with a number, so that equal stacks have equal numbers.
class CallStacks {
 public:
  static constexpr uint32_t kEmpty = 0;

  uint32_t push(uint32_t below, uint32_t place) {
    const auto [found, is_new] = numbers_.try_emplace(uint64_t{below} << 32 | place, entries_.size());
    if (is_new) entries_.push_back({below, place});
    return found->second;
  }
  uint32_t top(uint32_t stack) const { return entries_[stack].place; }
  uint32_t pop(uint32_t stack) const { return entries_[stack].below; }

  uint32_t count(uint32_t stack, uint32_t place) const {
    uint32_t found = 0;
    for (; stack != kEmpty; stack = pop(stack)) found += top(stack) == place ? 1 : 0;
    return found;
  }

  /// Whether one of them is the upper part of the other.
  bool agree(uint32_t one, uint32_t other) const {
    for (; one != other && one != kEmpty && other != kEmpty; one = pop(one), other = pop(other)) {
      if (top(one) != top(other)) return false;
    }
    return true;
  }

 private:
  struct Entry {
    uint32_t below;
    uint32_t place;
  };

  std::vector<Entry> entries_{{kEmpty, kNone}};
  std::unordered_map<uint64_t, uint32_t> numbers_;
};

}  // namespace earley::antlr
