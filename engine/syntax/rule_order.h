#pragma once

#include "engine/syntax/syntax.h"

namespace earley::inline syntax {

/// Puts rules in the order of Syntax::rules: by file, then by where they are first named.
void sort_as_written(std::vector<Rule>& rules);

}  // namespace earley::inline syntax
