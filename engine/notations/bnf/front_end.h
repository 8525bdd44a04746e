#pragma once

#include "engine/frontend/front_end.h"

namespace earley::bnf {

inline constexpr LexerKind kText{.name = "text"};
inline constexpr LexerKind kWords{.name = "words", .reads_words = true};

extern const FrontEnd kFrontEnd;

}  // namespace earley::bnf
