#pragma once

#include <utility>
#include <vector>

#include "engine/earley/forest.h"

namespace earley::inline parsing {

/// The forest nodes that end at the present position, by label and origin. Clearing it takes no time.
class NodeTable {
 public:
  void clear() {
    used_ = 0;
    if (++stamp_ == 0) *this = {};
  }

  /// kNone if it is new; the caller then sets it.
  NodeId& at(uint32_t label, uint32_t origin) {
    if (used_ * 2 >= slots_.size()) [[unlikely]] {
      grow();
    }
    const uint64_t key = (uint64_t{label} << 32) | origin;
    Slot& slot = find(key);
    if (slot.stamp != stamp_) {
      slot = {key, kNone, stamp_};
      ++used_;
    }
    return slot.node;
  }

 private:
  struct Slot {
    uint64_t key = 0;
    NodeId node = kNone;
    uint32_t stamp = 0;
  };

  Slot& find(uint64_t key) {
    for (size_t index = key * 0x9E3779B97F4A7C15 >> shift_;; index = (index + 1) & (slots_.size() - 1)) {
      Slot& slot = slots_[index];
      if (slot.stamp != stamp_ || slot.key == key) return slot;
    }
  }

  [[gnu::noinline]] void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 4));
    shift_ -= 2;
    for (const Slot& slot : old) {
      if (slot.stamp == stamp_) find(slot.key) = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(256);
  int shift_ = 56;
  size_t used_ = 0;
  uint32_t stamp_ = 1;
};

}  // namespace earley::inline parsing
