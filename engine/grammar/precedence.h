// Declared precedence, turned into a grammar that has just the trees that the notation's own tool leaves.
// The result keeps the original's symbol numbers and adds copies, each with `written` set.
#pragma once

#include <optional>
#include <stop_token>

#include "engine/grammar/grammar.h"
#include "engine/grammar/lr/tables.h"

namespace earley::inline grammar {

/// Past this many steps precedence is not applied, and the productions that it might affect get Caveat::OverLimit.
inline constexpr uint64_t kMaxPrecedenceSteps = 100'000'000;

/// ANTLR 4's order in left-recursive rules. Nothing where no rule is affected.
std::optional<Grammar> apply_operator_order(const Syntax& syntax, const Grammar& grammar);

/// yacc's declarations, as they act in `tables`, which are the grammar's: vetoed shifts are missing productions, and
/// vetoed reductions are Production::veto. Valid for parsing from `start` only. Nothing where they remove no action, or
/// when stopped. Null tables are past their limit.
std::optional<Grammar> apply_declared_precedence(const Grammar& grammar, const LrTables* tables, SymbolId start,
                                                 const std::stop_token& stop = {});

/// For proofs under %dprec. A rule's alternatives that have one go below it, into a rule for each number, and a rule
/// between them picks the highest. That one is no source of ambiguity, and `picks_by_dynamic_precedence` knows it.
Grammar separate_dynamic_precedence(const Grammar& grammar);
bool picks_by_dynamic_precedence(const Grammar& separated, SymbolId symbol);

}  // namespace earley::inline grammar
