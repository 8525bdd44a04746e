#pragma once

#include "engine/notations/yacc/declaration_checks.h"

namespace earley::yacc {

/// What bison refuses in the `$1`, `$name` and `@1` of actions.
void check_actions(const Syntax& syntax, const DeclaredSymbols& declared, std::vector<Diagnostic>& diagnostics);

}  // namespace earley::yacc
