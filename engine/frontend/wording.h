// Plain-text phrases for a grammar's parts and a parse's outcome, the same in every message.
#pragma once

#include "engine/earley/count.h"
#include "engine/earley/parser.h"

namespace earley::inline frontend {

/// The source at `where` on one short line, without its comments and actions.
std::string spelling_at(const Syntax& syntax, Location where);

/// The alternative that a production of the grammar as written is, or stands in.
Location alternative_location(const Syntax& syntax, const Grammar& grammar, ProductionId production);
/// That alternative as its author spelled it, or "ε".
std::string alternative_spelling(const Syntax& syntax, const Grammar& grammar, ProductionId production);
/// With its rule: `expr → expr "+" expr`.
std::string describe_alternative(const Syntax& syntax, const Grammar& grammar, ProductionId production);

/// `NAME` in backticks, and '+' or /[a-z]+/ as it is spelled.
std::string describe_terminal(const Grammar& grammar, SymbolId terminal);

inline constexpr std::string_view kCountOverLimit =
    "The text has several parses, and counting them goes over the limit.";

/// "1 parse", "16,796 parses", "about 2.6×10^30 parses", "infinitely many parses".
std::string describe_count(const Count& count);

/// "unexpected `*`; expected `(` or `n`".
std::string describe_rejection(const Grammar& grammar, std::string_view text, const Rejection& rejection);

}  // namespace earley::inline frontend
