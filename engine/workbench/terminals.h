// What a terminal stands for, whatever its notation calls it.
#pragma once

#include "engine/analysis/language.h"

namespace earley {

/// The one Literal, Regex or CharacterSet that the terminal is, or null.
const Expression* pattern_of(const Language& language, SymbolId terminal);

/// The one text that it matches: a literal's value, or a name with no definition. Nothing for any other.
std::optional<std::string> fixed_text_of(const Language& language, SymbolId terminal);

/// For each terminal of one grammar, the terminal of another that is spelled the same, or else named the same; or
/// kNone.
struct TerminalPairing {
  std::vector<SymbolId> old_to_new;
  std::vector<SymbolId> new_to_old;
};

TerminalPairing pair_terminals(const Language& old_language, const Language& new_language);

}  // namespace earley
