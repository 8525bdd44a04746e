// What a terminal stands for, whatever its notation calls it.
#pragma once

#include "engine/frontend/loaded_grammar.h"

namespace earley::inline frontend {

/// The one Literal, Regex or CharacterSet that the terminal is, or null.
const Expression* pattern_of(const LoadedGrammar& loaded, SymbolId terminal);

/// The one text that it matches: a literal's value, or a name with no definition. Nothing for any other.
std::optional<std::string> fixed_text_of(const LoadedGrammar& loaded, SymbolId terminal);

}  // namespace earley::inline frontend
