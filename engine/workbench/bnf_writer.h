// Writes a flat grammar in the `bnf` notation, in the style that NLTK reads too.
#pragma once

#include "engine/analysis/language.h"

namespace earley {

/// In quotes, with the escapes that it needs to read back the same.
std::string bnf_literal(std::string_view text);

/// By terminal: a literal or a regex that matches what the language's lexer matches for it, or else its name in quotes.
std::vector<std::string> bnf_terminals(const Language& language);

/// The rules that have productions, the start symbol first. `terminals` are spellings, by terminal. `weights` are by
/// production, or empty. A name that the notation cannot spell gets `_` for the characters at fault.
std::string write_bnf(const Grammar& grammar, std::span<const std::string> terminals, std::span<const double> weights = {});

}  // namespace earley
