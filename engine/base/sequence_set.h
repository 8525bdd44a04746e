#pragma once

#include <span>

#include "engine/base/hash_index.h"

namespace earley::inline base {

/// Numbers distinct sequences in the order in which they are first added.
class SequenceSet {
 public:
  using Added = HashIndex::Added;

  uint32_t size() const { return index_.size(); }
  /// Valid until the next `add`.
  std::span<const uint32_t> operator[](uint32_t id) const {
    return {values_.data() + first_[id], values_.data() + first_[id + 1]};
  }

  /// Of plain numbers, or of ids.
  template <typename Numbers = std::span<const uint32_t>>
  Added add(const Numbers& sequence) {
    uint64_t hash = sequence.size() + 1;
    for (const uint32_t value : sequence) hash = mix_hash(hash, value);
    const Added added = index_.add(
        hash, [&](uint32_t id) { return std::ranges::equal((*this)[id], sequence, std::equal_to<uint32_t>()); });
    if (added.is_new) {
      values_.insert(values_.end(), sequence.begin(), sequence.end());
      first_.push_back(static_cast<uint32_t>(values_.size()));
    }
    return added;
  }

 private:
  HashIndex index_;
  std::vector<uint32_t> values_;
  std::vector<uint32_t> first_{0};
};

}  // namespace earley::inline base
