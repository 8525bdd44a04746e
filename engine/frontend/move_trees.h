#pragma once

#include "engine/earley/tree.h"
#include "engine/grammar/tables/parser_tables.h"
#include "engine/grammar/tables/rewriting.h"

namespace earley::inline frontend {

/// The tree that an accepting run builds from `tokens`, in the symbols and productions of `written`. `scripts` is null
/// if the tables were made from `written` itself.
Tree tree_of_moves(const Grammar& written, const ParserTables& tables, const Scripts* scripts,
                   std::span<const Move> moves, std::span<const Token> tokens);

/// The same for a tree of `rewritten` that is given by its productions in preorder, with kNone for each token.
Tree tree_of_preorder(const Grammar& written, const Grammar& rewritten, const Scripts& scripts,
                      std::span<const ProductionId> preorder, std::span<const Token> tokens);

}  // namespace earley::inline frontend
