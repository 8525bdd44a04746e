#pragma once

#include "engine/syntax/style.h"

namespace earley::yacc {

inline constexpr Style kStyle{.repetition = RepetitionStyle::None,
                              .has_declarations = true,
                              .terminator = ";",
                              .comment_open = "/*",
                              .comment_close = "*/",
                              .layout = RuleLayout::Hanging,
                              .terminator_on_own_line = true};

}  // namespace earley::yacc
