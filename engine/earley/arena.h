#pragma once

#include <cstdint>
#include <cstdlib>
#include <new>
#include <type_traits>
#include <utility>

namespace earley::inline parsing {

/// A growing array of plain values with 32-bit indices. Unlike std::vector it grows by realloc, which moves the pages
/// of a large block instead of copying them, so the peak memory is the final size.
template <typename Value>
class Arena {
  static_assert(std::is_trivially_copyable_v<Value>);

 public:
  Arena() = default;
  Arena(Arena&& other) noexcept { *this = std::move(other); }
  Arena& operator=(Arena&& other) noexcept {
    std::swap(values_, other.values_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    return *this;
  }
  ~Arena() { std::free(values_); }

  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Value& operator[](uint32_t index) { return values_[index]; }
  const Value& operator[](uint32_t index) const { return values_[index]; }
  Value* begin() { return values_; }
  Value* end() { return values_ + size_; }
  const Value* begin() const { return values_; }
  const Value* end() const { return values_ + size_; }
  Value& back() { return values_[size_ - 1]; }

  /// Returns the index.
  uint32_t add(Value value) {
    if (size_ == capacity_) [[unlikely]] {
      grow();
    }
    values_[size_] = value;
    return size_++;
  }
  void truncate(uint32_t size) { size_ = size; }

 private:
  [[gnu::noinline]] void grow() {
    const uint32_t capacity = capacity_ == 0 ? 64 : capacity_ * 2;
    void* const grown = std::realloc(values_, capacity * sizeof(Value));
    if (grown == nullptr) throw std::bad_alloc();
    values_ = static_cast<Value*>(grown);
    capacity_ = capacity;
  }

  Value* values_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

}  // namespace earley::inline parsing
