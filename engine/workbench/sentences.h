// Sentences of a grammar that are fit to show: each is parsed first, with the grammar's lexer and precedence.
#pragma once

#include "engine/analysis/language.h"

namespace earley {

struct Sentence {
  std::vector<SymbolId> terminals;
  /// Nothing if no text was found that lexes to them.
  std::optional<std::string> text;
};

/// A short sentence of `start` (kNone for the start symbol) with a tree that uses this alternative of the rule.
/// Nothing if `start` does not reach it, or if no such sentence is found.
std::optional<Sentence> sentence_covering(const Language& language, RuleId rule, uint32_t alternative,
                                          SymbolId start = kNone);

}  // namespace earley
