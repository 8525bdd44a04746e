// The limits that every part shares. A limit of one part alone stands beside its code. docs/limits.md lists them all.
#pragma once

#include <cstddef>

namespace earley::inline text {

inline constexpr size_t kMaxGrammarBytes = size_t{16} << 20;
inline constexpr size_t kMaxInputBytes = size_t{64} << 20;
/// Brackets and postfix operators inside one rule. Readers enforce it, so code may recurse on an Expression.
inline constexpr size_t kMaxNesting = 200;

}  // namespace earley::inline text
