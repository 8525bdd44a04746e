#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/text/span.h"

namespace earley {

inline uint64_t mix_hash(uint64_t hash, uint64_t value) {
  // Scrambled before the value joins it, so that equal arguments do not cancel.
  hash = ((hash + 1) * 0xD6E8FEB86659FD93 ^ value) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 29);
}

/// Numbers distinct sequences in the order in which they are first added.
class SequenceSet {
 public:
  struct Added {
    uint32_t id;
    bool is_new;
  };

  uint32_t size() const { return static_cast<uint32_t>(first_.size() - 1); }
  /// Valid until the next `add`.
  std::span<const uint32_t> operator[](uint32_t id) const {
    return {values_.data() + first_[id], values_.data() + first_[id + 1]};
  }

  Added add(std::span<const uint32_t> sequence) {
    if (size_t{size()} * 2 >= slots_.size()) grow();
    uint64_t wide = sequence.size() + 1;
    for (const uint32_t value : sequence) wide = mix_hash(wide, value);
    const auto hash = static_cast<uint32_t>(wide);
    size_t index = hash & (slots_.size() - 1);
    for (; slots_[index].id != kNone; index = (index + 1) & (slots_.size() - 1)) {
      const Slot slot = slots_[index];
      if (slot.hash == hash && std::ranges::equal((*this)[slot.id], sequence)) return {slot.id, false};
    }
    slots_[index] = {size(), hash};
    values_.insert(values_.end(), sequence.begin(), sequence.end());
    first_.push_back(static_cast<uint32_t>(values_.size()));
    return {slots_[index].id, true};
  }

 private:
  struct Slot {
    uint32_t id = kNone;
    uint32_t hash = 0;
  };

  void grow() {
    std::vector<Slot> grown(std::max<size_t>(64, slots_.size() * 2));
    for (const Slot slot : slots_) {
      if (slot.id == kNone) continue;
      size_t index = slot.hash & (grown.size() - 1);
      while (grown[index].id != kNone) index = (index + 1) & (grown.size() - 1);
      grown[index] = slot;
    }
    slots_ = std::move(grown);
  }

  std::vector<uint32_t> values_;
  std::vector<uint32_t> first_{0};
  std::vector<Slot> slots_;
};

}  // namespace earley
