// PARSEVAL: how far two trees over the same words agree, counted in labelled constituents as evalb counts them.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace earley::inline analysis {

/// A node of a tree, over the words [begin, end).
struct Constituent {
  uint32_t begin = 0;
  uint32_t end = 0;
  std::string label;
  /// Its only child is a word.
  bool is_part_of_speech = false;

  auto operator<=>(const Constituent&) const = default;
};

/// Counts that add up over sentences. Parts of speech and constituents with no word are in none of them.
struct Parseval {
  size_t matched = 0;
  size_t gold = 0;
  size_t test = 0;
  /// Test constituents that overlap a gold one without either holding the other.
  size_t crossing = 0;

  /// From 0 to 1. All are 1 where neither side has a constituent.
  double precision() const;
  double recall() const;
  double f1() const;
  Parseval& operator+=(const Parseval& other);
};

struct ConstituentMatch {
  Parseval figures;
  /// What only one side has, from left to right. Parts of speech and empty constituents are listed too.
  std::vector<Constituent> only_gold;
  std::vector<Constituent> only_test;
};

/// Each side is the nodes of one tree, in any order. A constituent that comes twice must be matched twice.
ConstituentMatch match_constituents(std::vector<Constituent> gold, std::vector<Constituent> test);

}  // namespace earley::inline analysis
