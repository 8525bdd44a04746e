#include "engine/grammar/weights.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/text/display.h"

namespace earley::inline grammar {
namespace {

struct WeightSum {
  double given = 0;
  size_t unweighted = 0;

  double share() const { return unweighted == 0 ? 0 : std::max(0.0, 1 - given) / static_cast<double>(unweighted); }
};

WeightSum sum_of_weights(const Rule& rule) {
  WeightSum sum;
  for (const Alternative& alternative : rule.alternatives) {
    sum.given += alternative.weight.value_or(0);
    sum.unweighted += alternative.weight ? 0 : 1;
  }
  return sum;
}

bool is_weighted(const Rule& rule) { return sum_of_weights(rule).unweighted < rule.alternatives.size(); }

}  // namespace

bool has_weights(const Syntax& syntax) { return std::ranges::any_of(syntax.rules, is_weighted); }

std::vector<double> log_weights(const Syntax& syntax, const Grammar& grammar) {
  std::vector<double> logarithms(grammar.production_count());
  for (const SymbolId symbol : grammar.nonterminals()) {
    if (grammar.symbol(symbol).is_helper()) continue;
    const Rule& rule = syntax.rules[grammar.symbol(symbol).rule];
    const double share = sum_of_weights(rule).share();
    for (const ProductionId id : grammar.productions_of(symbol)) {
      const uint32_t alternative = grammar.production(id).alternative;
      if (alternative != kNone) logarithms[id] = std::log(rule.alternatives[alternative].weight.value_or(share));
    }
  }
  return logarithms;
}

std::vector<Diagnostic> weight_diagnostics(const Syntax& syntax) {
  std::vector<Diagnostic> diagnostics;
  for (const Rule& rule : syntax.rules) {
    if (rule.damaged || !is_weighted(rule)) continue;
    const WeightSum sum = sum_of_weights(rule);
    // Three times 0.33 is within the tolerance, however the sum is rounded.
    const bool is_one = std::abs(sum.given - 1) <= kWeightTolerance + 1e-9;
    if (sum.unweighted == 0 ? is_one : sum.given < 1) continue;
    const std::string ending =
        sum.unweighted == 0 ? "not to 1" : "which leaves nothing for " + counted(sum.unweighted, "other alternative");
    diagnostics.push_back(
        {rule.where(), Severity::Warning, "weight-sum",
         fmt::format("The weights of `{}` sum to {:.6g}, {}.", excerpt(rule.name), sum.given, ending)});
  }
  return diagnostics;
}

std::string probability_text(double logarithm) {
  constexpr double kLargestPlainLogarithm = 600;
  if (std::isinf(logarithm) || std::abs(logarithm) < kLargestPlainLogarithm) {
    return fmt::format("{:.6g}", std::exp(logarithm));
  }
  // The small addition keeps a mantissa from rounding up to 10.
  const double exponent = std::floor(logarithm / std::numbers::ln10 + 2.2e-7);
  return fmt::format("{:.6g}e{:+.0f}", std::exp(logarithm - exponent * std::numbers::ln10), exponent);
}

}  // namespace earley::inline grammar
