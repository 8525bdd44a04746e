#pragma once

#include "engine/ambiguity/candidate.h"
#include "engine/ambiguity/conflicts/conflicts.h"
#include "engine/grammar/tables/all_runs.h"

namespace earley::inline ambiguity {

struct MarkedSentence {
  Candidate sentence;
  /// How many of its tokens come before the conflict.
  size_t position = 0;
};

struct ConflictEvidence {
  Conflict conflict;
  ExplainedConflict::Cause cause = ExplainedConflict::Cause::Unknown;
  /// By move. For an ambiguity the two are the same.
  std::array<std::optional<MarkedSentence>, 2> examples;
  /// For an ambiguity: by move, all the moves that parse the example with it.
  std::array<std::vector<Move>, 2> runs;
  std::optional<MarkedSentence> lost;
};

/// What is known of some tables' conflicts. Sentences get in only by being run through the tables, so a search may
/// guess as boldly as it likes.
class Evidence {
 public:
  /// Refers to `tables`.
  explicit Evidence(const ParserTables& tables);

  const ParserTables& tables() const { return tables_; }
  std::span<ConflictEvidence> all() { return all_; }
  /// Runs the sentence, and notes each conflict that it shows to be an ambiguity, and the one that loses it.
  /// Returns the moves that are right at `conflict` after `position` tokens.
  std::vector<Move> run(const Candidate& sentence, const Conflict& conflict, size_t position, StepBudget& budget);

 private:
  std::span<ConflictEvidence> in_cell(uint32_t row, SymbolId terminal);

  const ParserTables& tables_;
  /// By row, and then by terminal.
  std::vector<ConflictEvidence> all_;
};

}  // namespace earley::inline ambiguity
