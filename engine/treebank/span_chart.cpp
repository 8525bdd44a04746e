#include "engine/treebank/span_chart.h"

#include <algorithm>
#include <cmath>

namespace earley::inline treebank {

namespace {

/// A span that is less likely than this passes nothing on to those inside it.
constexpr double kNegligibleShare = 1e-12;

double log_one_plus_exp(double value) { return std::max(value, 0.0) + std::log1p(std::exp(-std::abs(value))); }

/// For one span: a sum over bracketings, or how much the total depends on that sum.
struct BracketingSums {
  /// Those that lack the span itself.
  double open = 0;
  /// Those that make it one piece: they have the span, or it is a single word.
  double piece = 0;
  double all = 0;
};

}  // namespace

// Inside and outside sums. An open span is cut after its first piece, so that each bracketing is counted once:
// `(a b) c d` is the piece `(a b)`, and then one of all bracketings of `c d`.
SpanProbabilities span_probabilities(std::span<const double> scores, uint32_t words) {
  std::vector<BracketingSums> inside(scores.size());
  const auto cut_at = [&](uint32_t begin, uint32_t cut, uint32_t end) {
    return inside[span_index(begin, cut)].piece + inside[span_index(cut, end)].all;
  };
  for (uint32_t end = 1; end <= words; ++end) {
    for (uint32_t begin = end; begin-- > 0;) {
      double largest = -HUGE_VAL;
      double sum = 0;
      for (uint32_t cut = begin + 1; cut < end; ++cut) largest = std::max(largest, cut_at(begin, cut, end));
      for (uint32_t cut = begin + 1; cut < end; ++cut) sum += std::exp(cut_at(begin, cut, end) - largest);
      const double score = scores[span_index(begin, end)];
      const bool is_word = begin + 1 == end;
      const double open = is_word ? 0 : largest + std::log(sum);
      const double all = open + log_one_plus_exp(score);
      inside[span_index(begin, end)] = {open, is_word ? all : open + score, all};
    }
  }

  SpanProbabilities result{inside[span_index(0, words)].all, std::vector<double>(scores.size())};
  std::vector<BracketingSums> shares(scores.size());
  shares[span_index(0, words)].all = 1;
  for (uint32_t end = words; end > 0; --end) {
    for (uint32_t begin = 0; begin < end; ++begin) {
      const size_t span = span_index(begin, end);
      const double open = shares[span].all + shares[span].piece;
      const double if_free = 1 / (1 + std::exp(-scores[span]));
      result.of_span[span] = begin + 1 == end ? open * if_free : shares[span].all * if_free + shares[span].piece;
      for (uint32_t cut = begin + 1; cut < end && open > kNegligibleShare; ++cut) {
        const double share = open * std::exp(cut_at(begin, cut, end) - inside[span].open);
        shares[span_index(begin, cut)].piece += share;
        shares[span_index(cut, end)].all += share;
      }
    }
  }
  return result;
}

// The best binary tree, in which a span whose score is not positive is left out for nothing.
std::vector<WordRange> best_bracketing(std::span<const double> scores, uint32_t words) {
  std::vector<double> best(scores.size());
  std::vector<uint32_t> cuts(scores.size());
  for (uint32_t end = 1; end <= words; ++end) {
    for (uint32_t begin = end; begin-- > 0;) {
      const size_t span = span_index(begin, end);
      cuts[span] = begin + 1;
      for (uint32_t cut = begin + 1; cut < end; ++cut) {
        const double sum = best[span_index(begin, cut)] + best[span_index(cut, end)];
        if (sum <= best[span]) continue;
        best[span] = sum;
        cuts[span] = cut;
      }
      best[span] += std::max(scores[span], 0.0);
    }
  }
  std::vector<WordRange> chosen;
  for (std::vector<WordRange> pending{{0, words}}; !pending.empty();) {
    const WordRange range = pending.back();
    pending.pop_back();
    const size_t span = span_index(range.begin, range.end);
    if (scores[span] > 0) chosen.push_back(range);
    if (range.begin + 1 == range.end) continue;
    pending.push_back({cuts[span], range.end});
    pending.push_back({range.begin, cuts[span]});
  }
  return chosen;
}

}  // namespace earley::inline treebank
