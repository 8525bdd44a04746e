// Whether two lexers cut all texts alike. They do if their tokens pair up, partners match the same texts and have the
// same commands, and any two tokens that can match at one place are in the same order in both.
#pragma once

#include <string>
#include <vector>

#include "engine/base/step_budget.h"
#include "engine/workbench/terminal_pairing.h"

namespace earley::inline workbench {

struct ComparedLexer {
  const Language& language;
  /// The rule that texts are parsed from.
  SymbolId start;
};

/// A text of one side's token that the other lexer may cut in another way. It is a lead, to be confirmed by parsing.
struct TellingText {
  bool is_old;
  /// kNone for text that is ignored or skipped.
  SymbolId terminal;
  std::string text;
};

struct LexerComparison {
  /// A proof: in the same parser states, both cut every text into paired terminals. It leaves Lexer::caveat aside.
  bool are_alike = false;
  /// The shortest first.
  std::vector<TellingText> texts;
};

LexerComparison compare_lexers(ComparedLexer old_side, ComparedLexer new_side, const TerminalPairing& pairing,
                               StepBudget& budget);

}  // namespace earley::inline workbench
