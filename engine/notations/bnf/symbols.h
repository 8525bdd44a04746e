// What can be decided only once every rule's name is known.
#pragma once

#include "engine/base/name_table.h"
#include "engine/notations/bnf/dialect.h"

namespace earley::bnf {

/// A name's number is its RuleId.
using RuleIndex = NameTable;

/// Textbook style: cuts words such as `(E)` and `aSb` into their symbols, and says where that was a guess.
void cut_textbook_words(Syntax& syntax, const RuleIndex& rules);

/// Reads `ε` as nothing, bare digits as terminals and `0 | ... | 9` as a range, and tells tokens from the fragments
/// that only tokens use.
void settle_symbols(Syntax& syntax, const Dialect& dialect, const RuleIndex& rules);

/// `unclear-notation` for spellings that could mean two things, once for each kind.
void explain_unclear_spellings(Syntax& syntax, const Dialect& dialect, const RuleIndex& rules);

/// `ε` in any of its shapes, `eps` or `epsilon`.
bool is_word_for_empty(std::string_view word);
/// `λ`, `EPSILON` and the like, which mean nothing only as a whole alternative.
bool is_lone_word_for_empty(std::string_view word);

/// The characters from `first` up to `last`.
Expression character_range(Location where, std::string_view first, std::string_view last);

}  // namespace earley::bnf
