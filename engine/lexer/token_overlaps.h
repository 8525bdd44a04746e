// Which tokens can claim the same text, decided on their automaton.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "engine/base/step_budget.h"
#include "engine/lexer/token_automaton.h"

namespace earley::inline lexer {

/// Where a token is not exact, a text here may turn out not to be one of its own.
struct TokenOverlaps {
  /// False if no token's text is the start of a further token's, or of one more of its own. Then no text has two cuts.
  bool are_possible = true;
  /// For each two terminals that share a text, a shortest one. Each pair is there both ways round.
  std::map<SymbolId, std::map<SymbolId, std::string>> shared;
  /// By terminal: some of its texts that can be ignored, or are several tokens too, as `12ab` is one `[0-9a-f]{4}`, or
  /// a number and a word.
  std::map<SymbolId, std::vector<std::string>> divisible;
};

/// What the budget does not reach is left out.
TokenOverlaps find_overlaps(const TokenAutomaton& automaton, StepBudget& budget);

}  // namespace earley::inline lexer
