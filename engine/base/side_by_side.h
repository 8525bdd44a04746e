#pragma once

#include <functional>

namespace earley::inline base {

/// Runs two jobs that share nothing, perhaps at the same time, and returns when both are done. The engine starts no
/// thread of its own: a program that has threads passes one of these.
using SideBySide = std::function<void(const std::function<void()>& one, const std::function<void()>& other)>;

}  // namespace earley::inline base
