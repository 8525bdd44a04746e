// Writes flat grammars in the `bnf` notation. Where the names allow it, NLTK reads them too.
#pragma once

#include "engine/analysis/language.h"
#include "engine/treebank/treebank.h"

namespace earley::inline workbench {

/// In quotes, with the escapes that it needs to read back the same.
std::string bnf_literal(std::string_view text);

struct BnfTerminals {
  /// By terminal: a literal or a regex for what the language's lexer matches.
  std::vector<std::string> texts;
  /// By terminal: there is no such regex, so its text is its name in quotes.
  std::vector<bool> is_placeholder;
};

BnfTerminals bnf_terminals(const Language& language);

/// The rules that have productions, the start symbol first. `terminals` are their texts in it. `weights` are by
/// production, or empty. In a name that the notation cannot write, `_` stands for the characters at fault.
std::string write_bnf(const Grammar& grammar, std::span<const std::string> terminals,
                      std::span<const double> weights = {});

/// By terminal, as `write_induced` spells them.
std::vector<std::string> induced_terminals(const InducedGrammar& induced);
std::string write_induced(const InducedGrammar& induced);

}  // namespace earley::inline workbench
