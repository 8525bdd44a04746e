// What the names of symbols suggest. This only chooses among wordings and among witnesses, and never a verdict.
#pragma once

#include <string_view>

namespace earley::inline ambiguity {

bool is_else(std::string_view name);
bool is_conjunction(std::string_view name);
/// NP, VP, noun_phrase.
bool is_phrase(std::string_view name);
/// ID, NAME, Identifier.
bool is_identifier(std::string_view name);

}  // namespace earley::inline ambiguity
