#pragma once

#include "engine/frontend/front_end.h"

namespace earley::inline notations {

/// Every notation that is read. Of two that suit a file equally well, the earlier one reads it.
std::span<const FrontEnd* const> front_ends();

/// Null for kOtherNotation and kNoNotation.
const FrontEnd* front_end_of(const Notation& notation);

/// With kOtherNotation and kNoNotation. Null if there is none.
const Notation* notation_named(std::string_view name);
/// The names that `@notation` takes for the notations that are read.
std::vector<std::string> notation_names();
/// For help and messages: "ANTLR, yacc, Lark and BNF".
std::string listed_notations(std::string_view conjunction);

/// Of any notation.
std::optional<LexerKind> lexer_named(std::string_view name);

/// All the notations' extensions, after `.g`, which has no owner.
std::vector<std::string_view> grammar_extensions();

}  // namespace earley::inline notations
