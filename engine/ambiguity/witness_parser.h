#pragma once

#include "engine/ambiguity/candidate.h"
#include "engine/ambiguity/verdicts.h"
#include "engine/analysis/caveats.h"
#include "engine/analysis/text_parser.h"

namespace earley::inline ambiguity {

inline constexpr uint64_t kStepsPerForestNode = 12;

/// Parses candidates as the user would, from their rules and with precedence, and charges for it.
class WitnessParser {
 public:
  /// Refers to `language`.
  explicit WitnessParser(const Language& language);

  const Language& language() const { return language_; }
  /// The terminals that no witness has, sorted.
  const std::vector<SymbolId>& banned() const { return banned_; }
  const ShortestSentences& shortest() const { return shortest_; }
  TextParser& text_parser() { return parser_; }

  /// Charges for the parser's tables for `rule`, the first time only. Returns whether the budget allows them.
  bool afford_tables(SymbolId rule, StepBudget& budget);
  bool has_tables(SymbolId rule) const { return has_tables_[rule]; }

  /// The parse, if it has several trees that can be trusted.
  std::optional<Parse> parse_if_ambiguous(const Candidate& candidate, StepBudget& budget);
  /// It can often do without the tables.
  bool is_ambiguous(const Candidate& candidate, StepBudget& budget);
  /// What the parse rests on that we cannot run.
  std::string reservation(const Parse& parse, SymbolId rule) const;
  Witness spelled(const Candidate& candidate, StepBudget& budget) const;

 private:
  /// Whether to parse it with yacc's precedence takes tables that are not there yet.
  bool lacks_tables_for(const Candidate& candidate) const;
  Parse parse_as_written(const Candidate& candidate, StepBudget& budget);
  /// Nothing if the budget does not allow the tables.
  std::optional<Parse> parse_tokens(const Candidate& candidate, StepBudget& budget);
  bool has_two_surviving_trees(const Candidate& candidate, StepBudget& budget);

  const Language& language_;
  const Grammar& grammar_;
  TextParser parser_;
  /// Without yacc's precedence.
  std::optional<Parser> plain_parser_;
  Reservations reservations_;
  std::vector<SymbolId> banned_;
  ShortestSentences shortest_;
  std::vector<bool> has_tables_;
};

}  // namespace earley::inline ambiguity
