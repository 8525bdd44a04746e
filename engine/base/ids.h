#pragma once

#include <cstdint>

namespace earley::inline base {

/// "No such thing", for every 32-bit id in the engine.
inline constexpr uint32_t kNone = UINT32_MAX;

}  // namespace earley::inline base
