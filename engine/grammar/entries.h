#pragma once

#include "engine/grammar/grammar.h"

namespace earley::inline grammar {

/// The `tagged` start symbol, else the declared ones, else the first rule where that is the convention. Otherwise each
/// of the main file's rules that ends in the end of the input or that no other rule uses, the one that reaches most
/// first.
std::vector<SymbolId> find_entries(const Syntax& syntax, const Grammar& grammar, const std::optional<Mention>& tagged,
                                   std::vector<Diagnostic>& diagnostics);

}  // namespace earley::inline grammar
