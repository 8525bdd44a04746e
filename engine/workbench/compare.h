// Looks for sentences on which two grammars disagree.
//
// Equivalence is undecidable, so this is a search: every sentence of each grammar, shortest first, then one for each
// alternative, then random ones. Terminals are paired by their text or name, and where both grammars have a lexer a
// difference is confirmed on text. The result depends on the step limit alone.
#pragma once

#include <array>
#include <functional>

#include "engine/workbench/difference.h"

namespace earley::inline workbench {

/// In StepBudget's steps: about 25 ms, for checking an edit, and about a second.
inline constexpr uint64_t kQuickCompareSteps = 5'000'000;
inline constexpr uint64_t kThoroughCompareSteps = 200'000'000;

/// A sentence that both grammars accept.
struct CommonSentence {
  std::string_view text;
  /// Where no text lexes to its tokens, `text` has their names.
  bool is_token_names = false;
  /// By side.
  std::array<SymbolId, 2> starts;
};

struct CompareOptions {
  uint64_t steps = kThoroughCompareSteps;
  std::stop_token stop;
  /// kNone for the start symbol. With both unset, each entry of either grammar is compared too.
  SymbolId old_start = kNone;
  SymbolId new_start = kNone;
  /// Whether to look for a sentence with other trees.
  bool trees = true;
  /// In each of Comparison's lists. With 0, the search ends at the first sentence that only one accepts.
  size_t most_listed = 5;
  /// More rules to compare the sentences of, while the steps last.
  std::vector<std::string> more_rules;
  /// Terminals of the old grammar. A sentence that has one may be lost, and that is no difference.
  std::vector<SymbolId> excused;
  /// Texts to try besides. They cost no steps, and each that differs is listed.
  std::span<const SharedFile> corpus;
  /// For a caller with tests of its own. It charges them to the budget, and ends the search by returning false.
  std::function<bool(const CommonSentence&, StepBudget&)> inspect;

  /// For checking that a rewrite keeps the language.
  static CompareOptions quick(std::stop_token stop = {}) {
    return {.steps = kQuickCompareSteps, .stop = std::move(stop), .trees = false, .most_listed = 0};
  }
};

/// As a Difference, it is the weightiest that was found.
struct Comparison : Difference {
  /// What only the new grammar accepts, what only the old one does, and what both accept with other trees.
  std::vector<Difference> gained;
  std::vector<Difference> lost;
  std::vector<Difference> regrouped;

  /// Why the start symbols have the same token sequences, as a clause. Empty where that is not proved.
  std::string proof;
  /// What that proof does not cover, as a sentence. Empty where it covers everything.
  std::string gap_in_proof;
  /// Their tokens, or the order in which those compete, are not proved to be the same.
  bool lexers_may_differ = false;
  /// There is a proof with no gap.
  bool is_equivalent = false;

  /// By side: what the result rests on that we cannot run or read, as a sentence, or nothing.
  std::array<std::string, 2> assumptions;

  /// Every token sequence of the start symbols that is shorter than this was tried.
  size_t exhausted_below = 0;
  size_t sentences_tried = 0;
  size_t longest_tried = 0;
  /// The corpus files that neither accepts, and those that one could not finish within the parser's limit.
  size_t files_rejected = 0;
  size_t files_over_limit = 0;
};

/// Both must have a rule. Declared precedence is applied.
Comparison compare_languages(const Language& old_language, const Language& new_language,
                             const CompareOptions& options = {});

}  // namespace earley::inline workbench
