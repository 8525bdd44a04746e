#include "engine/treebank/span_chart.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

using namespace earley;

namespace {

/// Every set of spans of which no two cross.
std::vector<std::vector<WordRange>> all_bracketings(uint32_t words) {
  std::vector<std::vector<WordRange>> all(1);
  for (uint32_t end = 1; end <= words; ++end) {
    for (uint32_t begin = 0; begin < end; ++begin) {
      const auto crosses = [&](WordRange other) { return other.begin < begin && begin < other.end && other.end < end; };
      for (size_t index = 0, count = all.size(); index < count; ++index) {
        if (std::ranges::any_of(all[index], crosses)) continue;
        all.push_back(all[index]);
        all.back().push_back({begin, end});
      }
    }
  }
  return all;
}

}  // namespace

TEST_CASE("the best bracketing and the spans' probabilities are those of brute force") {
  std::mt19937 random(7);
  for (uint32_t words = 1; words <= 5; ++words) {
    const std::vector<std::vector<WordRange>> all = all_bracketings(words);
    for (int round = 0; round < 6; ++round) {
      std::vector<double> scores(span_count(words));
      for (double& score : scores) score = static_cast<double>(random() % 4001) / 500 - 4;
      const auto sum_of = [&](const std::vector<WordRange>& ranges) {
        double sum = 0;
        for (const WordRange range : ranges) sum += scores[span_index(range.begin, range.end)];
        return sum;
      };
      double best = 0;
      double total = 0;
      std::vector<double> weights(scores.size());
      for (const std::vector<WordRange>& ranges : all) {
        const double sum = sum_of(ranges);
        best = std::max(best, sum);
        total += std::exp(sum);
        for (const WordRange range : ranges) weights[span_index(range.begin, range.end)] += std::exp(sum);
      }
      CHECK(sum_of(best_bracketing(scores, words)) == doctest::Approx(best));
      const SpanProbabilities found = span_probabilities(scores, words);
      CHECK(found.log_total == doctest::Approx(std::log(total)));
      for (size_t span = 0; span < scores.size(); ++span)
        CHECK(found.of_span[span] == doctest::Approx(weights[span] / total));
    }
  }
}

TEST_CASE("scores that are far too large for exp give probabilities") {
  const std::vector<double> scores{-900, -900, 900, -900, -900, 900};
  const SpanProbabilities found = span_probabilities(scores, 3);
  CHECK(found.of_span[span_index(1, 2)] == doctest::Approx(1));
  CHECK(found.of_span[span_index(0, 3)] == doctest::Approx(0));
}
