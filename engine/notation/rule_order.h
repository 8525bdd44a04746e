#pragma once

#include "engine/notation/syntax.h"

namespace earley {

/// Puts rules in the order of Syntax::rules: by file, then by where they are first named.
void sort_as_written(std::vector<Rule>& rules);

}  // namespace earley
