#pragma once

#include "engine/syntax/style.h"

namespace earley::lark {

inline constexpr Style kStyle{.shaping = {.hide = "_", .collapse = "?", .keep_tokens = "!", .alias = "->"},
                              .case_tells_tokens = true,
                              .library_import = "%import common."};

}  // namespace earley::lark
