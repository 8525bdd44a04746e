// Tokens that can never match, or never reach the parser. Finding them takes too long for each keystroke.
#pragma once

#include <vector>

#include "engine/analysis/language.h"

namespace earley::inline analysis {

/// `dead-token`, in the main file and in its order.
std::vector<Diagnostic> dead_token_warnings(const Language& language);

/// The terminals that no text gives to the parser, with those that the notation made, such as yacc's `error`. Sorted.
/// No sentence that is shown to a user has one.
std::vector<SymbolId> unusable_terminals(const Language& language);

}  // namespace earley::inline analysis
