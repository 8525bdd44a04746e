#pragma once

#include <vector>

#include "engine/notations/antlr/parser/fixed_choice.h"

namespace earley::antlr {

/// Adds what ANTLR 3 refuses when it builds its tables. Some may be missing once the budget is exhausted.
void add_table_errors(const Syntax& syntax, const Machine& machine, StepBudget& budget, std::vector<Diagnostic>& found);

}  // namespace earley::antlr
