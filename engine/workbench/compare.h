// Looks for a sentence on which two grammars disagree.
//
// Equivalence is undecidable, so this is a search: every sentence of each grammar, shortest first, then one for each
// alternative, then random ones. Terminals are paired by spelling or name, and where both grammars have a lexer a
// difference is confirmed on text. The result depends on the step limit alone.
#pragma once

#include "engine/earley/tree.h"
#include "engine/workbench/sentences.h"

namespace earley {

/// In StepBudget's steps: about 50 ms, for checking an edit, and about two seconds.
inline constexpr uint64_t kQuickCompareSteps = 5'000'000;
inline constexpr uint64_t kThoroughCompareSteps = 200'000'000;

struct CompareOptions {
  uint64_t steps = kThoroughCompareSteps;
  std::stop_token stop;
  /// kNone for the start symbol.
  SymbolId old_start = kNone;
  SymbolId new_start = kNone;
  /// Whether to look for a sentence with other trees, where none is found that only one accepts.
  bool trees = true;

  /// For checking that a rewrite keeps the language.
  static CompareOptions quick(std::stop_token stop = {}) {
    return {.steps = kQuickCompareSteps, .stop = std::move(stop), .trees = false};
  }
};

enum class Side : uint8_t { Old, New };

struct Comparison {
  enum class Outcome : uint8_t {
    /// Only `side` accepts the witness.
    SentenceDiffers,
    /// Both accept the witness, with other trees.
    TreesDiffer,
    /// The same token sequences: `proof` says why.
    Equivalent,
    NoDifferenceFound,
  };

  Outcome outcome = Outcome::NoDifferenceFound;
  /// Whose terminals the witness has.
  Side side = Side::Old;
  Sentence witness;
  /// Both accept the witness's tokens, but one lexer does not read its text as those.
  bool lexers_differ = false;
  /// For TreesDiffer, by side: the count, and the trees that only it has.
  struct Readings {
    std::string count;
    std::vector<std::string> trees;
  };
  Readings old_readings;
  Readings new_readings;
  std::string proof;

  /// Every token sequence shorter than this was tried.
  size_t exhausted_below = 0;
  size_t sentences_tried = 0;
  size_t longest_tried = 0;

  bool languages_differ() const { return outcome == Outcome::SentenceDiffers; }
};

/// Both must have a rule. Declared precedence is applied.
Comparison compare_languages(const Language& old_language, const Language& new_language,
                             const CompareOptions& options = {});

}  // namespace earley
