// What the names of symbols suggest. This only chooses among wordings and among witnesses, and never a verdict.
#pragma once

#include <string_view>

namespace earley::inline analysis {

bool is_else(std::string_view name);
bool is_conjunction(std::string_view name);
/// An operator of arithmetic or logic, as opposed to `->`, `=` or `return`.
bool is_tight_operator(std::string_view word);
/// NP, VP, noun_phrase.
bool is_phrase(std::string_view name);
/// ID, NAME, Identifier.
bool is_identifier(std::string_view name);
/// NUMBER, IntegerLiteral, DECIMAL_DIGITS.
bool is_number(std::string_view name);
/// STRING, CharLiteral, SCONST, and the numbers.
bool is_value(std::string_view name);
/// Whether a token of this name seems to have no other text than `word`, as `K_LEFT` has `left`.
bool is_fixed_word(std::string_view name, std::string_view word);

}  // namespace earley::inline analysis
