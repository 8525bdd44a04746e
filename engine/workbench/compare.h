// Looks for a sentence on which two grammars disagree.
//
// Equivalence is undecidable, so this is a search: every sentence of each grammar, shortest first, then one for each
// alternative, then random ones. Terminals are paired by spelling or name, and where both grammars have a lexer a
// difference is confirmed on text. The result depends on the step limit alone.
#pragma once

#include <array>

#include "engine/earley/count.h"
#include "engine/earley/tree.h"
#include "engine/generate/sentences.h"

namespace earley::inline workbench {

/// In StepBudget's steps: about 25 ms, for checking an edit, and about a second.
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
  /// The weightiest first.
  enum class Outcome : uint8_t {
    /// Only `side` accepts the witness.
    SentenceDiffers,
    /// Both accept the witness's tokens, but only `side` reads its text as a sentence.
    TextDiffers,
    /// Both accept the witness, and group it differently or in a different number of ways.
    TreesDiffer,
    /// Its trees differ only in the names of rules, or in rules that group nothing.
    LabelsDiffer,
    NoDifferenceFound,
  };
  /// How one grammar reads the witness.
  struct Readings {
    Count count;
    /// One that the other grammar lacks, if there is one. Its spans are in the witness's text, or else count tokens.
    Tree tree;
  };

  Outcome outcome = Outcome::NoDifferenceFound;
  /// Whose terminals the witness has.
  Side side = Side::Old;
  Sentence witness;
  /// By side, where trees or labels differ.
  std::array<Readings, 2> readings;
  bool readings_span_text = false;

  /// Why both have the same token sequences, as a clause. Empty where that is not proved.
  std::string proof;
  /// That is proved, and no lexer can tell them apart.
  bool is_equivalent = false;

  /// By side: what the result rests on that we cannot run, as a sentence, or nothing.
  std::array<std::string, 2> assumptions;

  /// Every token sequence shorter than this was tried.
  size_t exhausted_below = 0;
  size_t sentences_tried = 0;
  size_t longest_tried = 0;

  bool languages_differ() const { return outcome <= Outcome::TextDiffers; }
};

/// Both must have a rule. Declared precedence is applied.
Comparison compare_languages(const Language& old_language, const Language& new_language,
                             const CompareOptions& options = {});

}  // namespace earley::inline workbench
