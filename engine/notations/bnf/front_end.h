#pragma once

#include "engine/frontend/front_end.h"

namespace earley::bnf {

inline constexpr LexerKind kText{.name = "text"};
inline constexpr LexerKind kWords{.name = "words", .reads_words = true};
/// As `words`, but patterns are only for the words that are no literal.
inline constexpr LexerKind kLexicon{.name = "lexicon", .reads_words = true};

extern const FrontEnd kFrontEnd;

}  // namespace earley::bnf
