#pragma once

#include "engine/syntax/style.h"

namespace earley::bnf {

/// Many tools for plain BNF have no operators, so only a file that has some gets more.
inline constexpr Style kStyle{
    .repetition = RepetitionStyle::None, .may_break_lines = false, .mark = "->", .comment_open = "#"};

}  // namespace earley::bnf
