#pragma once

#include <mutex>
#include <optional>

namespace earley::inline workspace {

/// A value that the first thread to ask for it computes, while the others wait. If that throws, the next one tries.
template <typename Value>
class Lazy {
 public:
  template <typename Compute>
  const Value& get(Compute compute) const {
    const std::lock_guard lock(mutex_);
    if (!value_) value_.emplace(compute());
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<Value> value_;
};

}  // namespace earley::inline workspace
