#pragma once

#include "engine/syntax/style.h"

namespace earley::antlr {

inline constexpr Style kStyle{.case_tells_tokens = true,
                              .labels_all_or_none = true,
                              .item_label_mark = "=",
                              .item_signs = "^!-",
                              .terminator = ";",
                              .quote = '\'',
                              .word_joint = "",
                              .layout = RuleLayout::Hanging,
                              .terminator_on_own_line = true};

}  // namespace earley::antlr
