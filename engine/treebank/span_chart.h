// From scores for spans to trees, with no grammar. A bracketing is a set of spans of which no two cross: over `a b c`,
// {[0, 3), [1, 3)} is `(a (b c))`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace earley::inline treebank {

/// The spans [begin, end) of a sentence are numbered by their end, and then by their beginning.
constexpr size_t span_count(size_t words) { return words * (words + 1) / 2; }
constexpr size_t span_index(size_t begin, size_t end) { return span_count(end - 1) + begin; }

struct WordRange {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool operator==(const WordRange&) const = default;
};

struct SpanProbabilities {
  /// The logarithm of the sum of all bracketings' weights.
  double log_total = 0;
  /// By span: the share of that sum from the bracketings that have it.
  std::vector<double> of_span;
};

/// A bracketing weighs e to the sum of its spans' scores.
SpanProbabilities span_probabilities(std::span<const double> scores, uint32_t words);

/// The bracketing with the greatest sum of scores, by CKY. Its spans are in preorder.
std::vector<WordRange> best_bracketing(std::span<const double> scores, uint32_t words);

}  // namespace earley::inline treebank
