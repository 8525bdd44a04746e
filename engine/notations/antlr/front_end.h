#pragma once

#include "engine/frontend/front_end.h"

namespace earley::antlr {

inline constexpr LexerKind kLexer{.name = "antlr", .tokens_compete = true};

extern const FrontEnd kFrontEnd;

}  // namespace earley::antlr
