#pragma once

#include <vector>

#include "engine/notations/jison/details.h"

namespace earley::jison {

/// Rules of one lexer, each counted once for every start condition that has it.
inline constexpr size_t kMaxRulesInConditions = 1'000'000;

struct LexSection {
  ScannerDefinition definition;
  /// By rule: its pattern in Python's syntax, without its look-aheads.
  std::vector<std::string> spellings;
};

/// `where` is what stands between `%lex` and `/lex`, or a whole file.
LexSection read_lex_section(Syntax& syntax, Location where, std::vector<Diagnostic>& objections);

}  // namespace earley::jison
