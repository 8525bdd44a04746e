#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <span>
#include <vector>

#include "engine/lexer/token_automaton.h"

namespace earley::inline lexer {

/// Tokens, filed under the bytes that their matches can start with.
class EntryBuckets {
 public:
  void add(EntryId entry, const std::bitset<256>& first_bytes = std::bitset<256>().set()) {
    for (size_t byte = 0; byte < kBuckets; ++byte) {
      if (byte == kBuckets - 1 ? (first_bytes >> byte).any() : first_bytes[byte]) buckets_[byte].push_back(entry);
    }
  }

  /// In the order added.
  std::span<const EntryId> starting_with(char byte) const {
    return buckets_[std::min<size_t>(static_cast<unsigned char>(byte), kBuckets - 1)];
  }

 private:
  /// One for each ASCII character, and one for all others.
  static constexpr size_t kBuckets = 129;

  std::array<std::vector<EntryId>, kBuckets> buckets_;
};

}  // namespace earley::inline lexer
