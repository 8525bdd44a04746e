#pragma once

#include "engine/grammar/grammar.h"

namespace earley {

/// For a grammar that declares no start: each of the main file's rules that ends in the end of the input or that no
/// other rule uses. The one that reaches most rules comes first.
std::vector<SymbolId> infer_entries(const Syntax& syntax, const Grammar& grammar);

}  // namespace earley
