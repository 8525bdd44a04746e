#pragma once

#include "engine/syntax/style.h"

namespace earley::lark {

inline constexpr Style kStyle{.case_tells_tokens = true, .has_common_tokens = true};

}  // namespace earley::lark
