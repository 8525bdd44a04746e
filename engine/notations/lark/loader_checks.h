#pragma once

#include "engine/frontend/loaded_grammar.h"
#include "engine/notations/lark/expansion.h"

namespace earley::lark {

/// What Lark's loader refuses in a file that we can read.
void check_definitions(const LoadedGrammar& loaded, std::vector<Diagnostic>& diagnostics);

/// What Python's `re` or Lark's lexers refuse in the terminals that the start uses. `joins_patterns` holds for a lexer
/// that makes one regex of them all. Returns false where we cannot tell, as in a file for the `regex` module.
bool check_patterns(const LoadedGrammar& loaded, bool joins_patterns, std::vector<Diagnostic>& diagnostics);

/// "Rules defined twice": two ways through a rule that match the same symbols, and would give different trees.
void check_twins(const LoadedGrammar& loaded, const Expansion& expansion, std::vector<Diagnostic>& diagnostics);

}  // namespace earley::lark
