#pragma once

#include <algorithm>
#include <vector>

#include "engine/base/ids.h"

namespace earley::inline base {

inline uint64_t mix_hash(uint64_t hash, uint64_t value) {
  // Scrambled before the value joins it, so that equal arguments do not cancel.
  hash = ((hash + 1) * 0xD6E8FEB86659FD93 ^ value) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 29);
}

/// Numbers distinct keys in the order in which they are first added. Its user keeps the keys, and tells with
/// `is_key(id)` whether an id's key is the one sought. It is one flat array, where std::unordered_map would miss the
/// cache at each node.
class HashIndex {
 public:
  struct Added {
    uint32_t id;
    bool is_new;
  };

  uint32_t size() const { return size_; }

  /// kNone if it is not there.
  template <typename IsKey>
  uint32_t find(uint64_t hash, IsKey&& is_key) const {
    return slots_.empty() ? kNone : slots_[place_of(static_cast<uint32_t>(hash), is_key)].id;
  }

  template <typename IsKey>
  Added add(uint64_t hash, IsKey&& is_key) {
    if (size_t{size_} * 2 >= slots_.size()) grow();
    Slot& slot = slots_[place_of(static_cast<uint32_t>(hash), is_key)];
    if (slot.id != kNone) return {slot.id, false};
    slot = {size_, static_cast<uint32_t>(hash)};
    return {size_++, true};
  }

 private:
  struct Slot {
    uint32_t id = kNone;
    uint32_t hash = 0;
  };

  template <typename IsKey>
  size_t place_of(uint32_t hash, IsKey&& is_key) const {
    for (size_t place = hash & (slots_.size() - 1);; place = (place + 1) & (slots_.size() - 1)) {
      const Slot slot = slots_[place];
      if (slot.id == kNone || (slot.hash == hash && is_key(slot.id))) return place;
    }
  }

  void grow() {
    std::vector<Slot> old(std::max<size_t>(64, slots_.size() * 2));
    old.swap(slots_);
    for (const Slot slot : old) {
      if (slot.id != kNone) slots_[place_of(slot.hash, [](uint32_t) { return false; })] = slot;
    }
  }

  std::vector<Slot> slots_;
  uint32_t size_ = 0;
};

}  // namespace earley::inline base
