#pragma once

#include "engine/earley/parser.h"
#include "engine/frontend/loaded_grammar.h"

namespace earley::inline analysis {

// Parsing where code has a say in the tokens. The real lexer makes one cut, so a result is about one cut too: the first
// if the parser takes it, and otherwise the one that it takes with the fewest other outcomes.

/// Whether the code had a say up to the place of the rejection.
bool is_in_play(const std::optional<CodeInPlay>& code, const Rejection& rejection);

/// Fills Parse::doubts. Only a rejection that is explained is checked for tokens that just code makes.
Parse parse_some_cut(Parser& parser, Input input, SymbolId start, const ParseOptions& options,
                     const LoadedGrammar& loaded, std::optional<LexerKind> lexer);

}  // namespace earley::inline analysis
