#pragma once

#include "engine/frontend/loaded_grammar.h"
#include "engine/notations/yacc/declaration_checks.h"

namespace earley::yacc {

/// What bison refuses or ignores in the rules, but for their actions.
void check_rules(const LoadedGrammar& loaded, const DeclaredSymbols& declared, std::vector<Diagnostic>& diagnostics);

/// "prec" for `%prec X`.
std::string directive_of(const Piece& piece, std::string_view text);

}  // namespace earley::yacc
