#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/text/regex.h"

namespace earley::inline lexer {

/// Regexes, each with a value, filed under the bytes that their matches can start with.
class RegexSet {
 public:
  struct Entry {
    const Regex* regex;
    uint32_t value;
  };

  const Regex& add(Regex regex, uint32_t value) {
    const Regex& added = *regexes_.emplace_back(std::make_unique<Regex>(std::move(regex)));
    const std::bitset<256> bytes = added.first_bytes();
    for (size_t byte = 0; byte < kBuckets; ++byte) {
      if (byte == kBuckets - 1 ? (bytes >> byte).any() : bytes[byte]) buckets_[byte].push_back({&added, value});
    }
    return added;
  }

  /// In the order added.
  std::span<const Entry> starting_with(char byte) const {
    return buckets_[std::min<size_t>(static_cast<unsigned char>(byte), kBuckets - 1)];
  }

 private:
  /// One for each ASCII character, and one for all others.
  static constexpr size_t kBuckets = 129;

  std::vector<std::unique_ptr<Regex>> regexes_;
  std::array<std::vector<Entry>, kBuckets> buckets_;
};

}  // namespace earley::inline lexer
