#pragma once

#include "engine/syntax/style.h"

namespace earley::yacc {

inline constexpr Style kStyle{.repetition = RepetitionStyle::None,
                              .declarations = {.section_end = "%%",
                                               .token = "%token",
                                               .left = "%left",
                                               .right = "%right",
                                               .non_associative = "%nonassoc",
                                               .of_alternative = "%prec"},
                              .has_word_for_empty = true,
                              .terminator = ";",
                              .comment_open = "/*",
                              .comment_close = "*/",
                              .layout = RuleLayout::Hanging,
                              .terminator_on_own_line = true};

}  // namespace earley::yacc
