#pragma once

#include <array>
#include <optional>

#include "engine/analysis/text_parser.h"
#include "engine/edit/actions/flaw_trial.h"
#include "engine/edit/actions/offer.h"
#include "engine/workbench/compare.h"

namespace earley::editing {

/// Holds a rewrite to its promise on one text at a time: the number of parses, whether the tool's parser takes it, the
/// reading that it chooses, and the tree that it builds. Arrays have the old version first.
class TextTrial {
 public:
  /// It refers to all of them.
  TextTrial(const Language& before, const Language& after, const Promise& promise, const std::stop_token& stop)
      : languages_{&before, &after}, parsers_{TextParser(before), TextParser(after)}, promise_(promise), stop_(stop) {}

  /// Why the promise is broken, as a sentence, or nothing.
  std::string objection(const CommonSentence& sentence, StepBudget& budget);
  std::string objection(std::string_view text, LexerKind lexer, const std::array<SymbolId, 2>& starts,
                        const std::array<const Parse*, 2>& parses, StepBudget& budget);

 private:
  using ToolTexts = std::array<ToolText, 2>;

  bool can_afford_run(SymbolId start);
  bool shows_flaw(const Forest& forest, SymbolId start, StepBudget& budget);
  std::string objection_to_trees(const ToolTexts& texts, const std::array<bool, 2>& is_ambiguous, bool is_built,
                                 StepBudget& budget) const;
  bool is_reshaped(std::string_view rule) const;
  /// The rules and tokens of a tree with their spans, but for the rules that are reshaped.
  std::vector<std::pair<std::string_view, Span>> outline_of(size_t side, const Tree& tree) const;
  /// The same of a tree that the tool has printed, without its layout.
  std::vector<std::string> words_of(std::string_view printed) const;
  bool forks_in_changed_rule(size_t side, const Forest& forest) const;

  std::array<const Language*, 2> languages_;
  std::array<TextParser, 2> parsers_;
  const Promise& promise_;
  const std::stop_token& stop_;
  /// For the old version, once it is needed.
  std::optional<FlawSpotter> spotter_;
  size_t runs_from_inner_rules_ = 0;
};

/// An excerpt in backticks, or `ε`.
std::string quoted_text(std::string_view text);

}  // namespace earley::editing
