#pragma once

#include "engine/frontend/front_end.h"

namespace earley::lark {

inline constexpr LexerKind kBasic{.name = "basic", .tokens_compete = true};
inline constexpr LexerKind kContextual{
    .name = "contextual", .tokens_compete = true, .follows_parser = true, .rival = "dynamic"};
inline constexpr LexerKind kDynamic{.name = "dynamic", .rival = "contextual"};
inline constexpr LexerKind kDynamicComplete{.name = "dynamic_complete"};

extern const FrontEnd kFrontEnd;

}  // namespace earley::lark
