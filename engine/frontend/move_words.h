#pragma once

#include "engine/grammar/tables/parser_tables.h"

namespace earley::inline frontend {

/// One of the two sides of a conflict, for people.
struct MoveWords {
  /// To follow "it can": "finish `e → e + e`", "read `+` for `e → e + e`".
  std::string action;
  /// The alternative, or the part of it, that the move is for.
  Location where;
};

MoveWords describe_move(const Syntax& syntax, const ParserTables& tables, uint32_t row, SymbolId terminal, Move move);

/// "`else`", or "the end of the text".
std::string quoted_terminal(const Grammar& grammar, SymbolId terminal);

}  // namespace earley::inline frontend
