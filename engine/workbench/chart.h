#pragma once

#include "engine/earley/parser.h"
#include "engine/generate/earley_sets.h"

namespace earley::inline workbench {

/// More than anyone reads.
inline constexpr size_t kMaxChartItems = 500'000;
inline constexpr uint64_t kMaxChartSteps = 50'000'000;

/// The Earley sets of one input. There is a set for the start, and one for each place where an expected token ends.
struct TextbookChart {
  EarleySets sets;
  /// By set: the token that leads to it, or the first of them where the lexer cuts in several ways.
  std::vector<Span> tokens;
  /// Rejected: the last set is the one that failed.
  Parse::Outcome outcome = Parse::Outcome::Rejected;
  Rejection rejection;
  /// For OverLimit: which limit, as a sentence.
  std::string limit;
};

TextbookChart make_chart(const Grammar& grammar, SymbolId start, const Input& input, CompleterKind completer,
                         const std::stop_token& stop = {});

}  // namespace earley::inline workbench
