#pragma once

#include <optional>

#include "engine/grammar/grammar.h"

namespace earley::lark {

/// Symbols on right sides. Lark itself takes many seconds for this many.
inline constexpr size_t kMaxMultipliedOut = 200'000;

/// The grammar that Lark builds its LALR tables from, with the same symbols: groups and options are multiplied out,
/// `x*` is `[x+]`, and equal repetitions share one rule. Nothing if it is too large.
std::optional<Grammar> multiply_out(const Grammar& grammar);

}  // namespace earley::lark
