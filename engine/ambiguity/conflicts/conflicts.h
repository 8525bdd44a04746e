#pragma once

#include "engine/analysis/language.h"
#include "engine/base/step_budget.h"
#include "engine/frontend/move_words.h"

namespace earley::inline ambiguity {

// Why each conflict of a parser's tables is there, with sentences that show it. Each sentence was run through the
// tables, and each "no ambiguity" rests on a proof.

/// More are counted, but not listed.
inline constexpr size_t kMaxListedConflicts = 10'000;

struct ConflictExample {
  /// Something to paste. Where no text lexes to its tokens, their names.
  std::string text;
  /// With a `•` where the parser has to choose.
  std::string marked;
};

struct ExplainedConflict {
  enum class Cause : uint8_t {
    /// It is an ambiguity or a need for more look-ahead, and the budget did not tell which.
    Unknown,
    /// One sentence has a tree for each move.
    Ambiguity,
    /// Only one move is right, but it takes more than the next token to know which.
    LookAhead,
    /// What was read before settles it, but the tables keep one state for several contexts.
    Merging,
  };
  struct Side {
    MoveWords move;
    /// A sentence that this move is right for.
    std::optional<ConflictExample> example;
    /// For an ambiguity: the sentence, bracketed as this move reads it.
    std::string reading;
  };

  Conflict conflict;
  /// As ParserTables::name_of.
  std::string_view kind;
  std::string token;
  /// The rule of the second move.
  std::string rule;
  Cause cause = Cause::Unknown;
  std::array<Side, 2> sides;
  /// What the parser does. It is the first side's move, unless a third beats both.
  std::string default_choice;
  /// A sentence of the grammar that the parser rejects, because of its choice here.
  std::optional<ConflictExample> lost;
  /// For an ambiguity: the rule whose two trees differ at the root.
  SymbolId source = kNone;
  /// Under LL(1): one of the alternatives can start with its own rule.
  bool is_left_recursion = false;

  Answer is_ambiguous() const {
    return cause == Cause::Unknown ? Answer::Unknown : cause == Cause::Ambiguity ? Answer::Yes : Answer::No;
  }
};

/// "ambiguity", "look-ahead", "merging" or "unknown".
std::string_view name_of(ExplainedConflict::Cause cause);

/// Those of `tables`, which are `tool`'s, in their order. `is_unambiguous` says that the grammar has a proof.
std::vector<ExplainedConflict> explain_conflicts(const Language& language, const Tool& tool, const ParserTables& tables,
                                                 bool is_unambiguous, StepBudget& budget);

}  // namespace earley::inline ambiguity
