#pragma once

#include <string_view>

#include "engine/lexer/input.h"
#include "engine/notations/antlr/parser/fixed_choice.h"

namespace earley::antlr {

/// Cuts a text as ANTLR 3's lexer does. That settles on a token as soon as only one can match, and never backs up. So
/// with `FLOAT: INT '.' INT;` and a token `'..'`, it fails on `1..2`. An error's message is the name of the
/// token that it had settled on, if any.
TokenStream cut_as_three(const Grammar& grammar, const Machine& lexer, std::string_view text, StepBudget& budget);

}  // namespace earley::antlr
