#pragma once

#include "engine/frontend/loaded_grammar.h"
#include "engine/frontend/tool.h"

namespace earley::yacc {

/// Holds the conflicts to %expect and %expect-rr, and sets ToolBuild::warns_of_conflicts.
void check_expectations(const Syntax& syntax, const LrTables& tables, ToolBuild& build);

/// `no-effect` for each precedence that settles no conflict.
std::vector<Diagnostic> idle_precedence(const Syntax& syntax, const LrTables& tables);

}  // namespace earley::yacc
