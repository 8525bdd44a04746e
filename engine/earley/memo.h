#pragma once

#include <array>
#include <bit>
#include <vector>

#include "engine/base/hash_index.h"
#include "engine/earley/arena.h"

namespace earley::inline parsing {

inline uint64_t word_of(uint32_t high, uint32_t low) { return uint64_t{high} << 32 | low; }

/// The known results of a function whose arguments fill a few words.
template <size_t Words, typename Value>
class Memo {
 public:
  using Key = std::array<uint64_t, Words>;

  /// Null if it is not known. Valid until the next `add`.
  const Value* find(const Key& key) const {
    const uint32_t row = index_.find(hash_of(key), [&](uint32_t known) { return is_key(known, key); });
    return row == kNone ? nullptr : &rows_[row].value;
  }

  Value add(const Key& key, const Value& value) {
    if (index_.add(hash_of(key), [&](uint32_t known) { return is_key(known, key); }).is_new) rows_.add({key, value});
    return value;
  }

  /// `compute` may use the memo too.
  template <typename Compute>
  Value get(const Key& key, Compute&& compute) {
    const Value* const known = find(key);
    return known != nullptr ? *known : add(key, compute());
  }

 private:
  struct Row {
    Key key;
    Value value;
  };

  static uint64_t hash_of(const Key& key) {
    uint64_t hash = 0;
    for (const uint64_t word : key) hash = (std::rotl(hash, 23) ^ word) * 0x9E3779B97F4A7C15;
    return hash ^ (hash >> 32);
  }

  bool is_key(uint32_t row, const Key& key) const {
    uint64_t difference = 0;
    for (size_t word = 0; word < Words; ++word) difference |= rows_[row].key[word] ^ key[word];
    return difference == 0;
  }

  HashIndex index_;
  Arena<Row> rows_;
};

}  // namespace earley::inline parsing
