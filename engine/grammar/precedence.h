// Declared precedence, turned into a grammar that has just the trees that the notation's own tool leaves.
// The result keeps the original's symbol numbers and adds copies, each with `written` set.
#pragma once

#include <optional>
#include <stop_token>

#include "engine/grammar/grammar.h"

namespace earley::inline grammar {

/// Past this many steps precedence is not applied, and the productions that it might affect get Caveat::OverLimit.
inline constexpr uint64_t kMaxPrecedenceSteps = 100'000'000;

/// ANTLR 4's order in left-recursive rules. Nothing where no rule is affected.
std::optional<Grammar> apply_operator_order(const Syntax& syntax, const Grammar& grammar);

/// yacc's declarations, as they act in the LALR(1) tables for `start`: vetoed shifts are missing productions, and
/// vetoed reductions are Production::veto. Valid for parsing from `start` only. Nothing where they remove no action, or
/// when stopped.
std::optional<Grammar> apply_declared_precedence(const Grammar& grammar, SymbolId start,
                                                 const std::stop_token& stop = {});

}  // namespace earley::inline grammar
