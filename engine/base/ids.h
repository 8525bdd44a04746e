#pragma once

#include <cstdint>
#include <functional>
#include <type_traits>

namespace earley::inline base {

/// "No such thing", as any kind of id or as a plain index.
inline constexpr struct None {
  constexpr operator uint32_t() const { return UINT32_MAX; }
} kNone;

/// The number of one thing of a kind, such as a symbol or a production. It indexes tables and counts as an integer
/// does. But it does not pass for an id of another kind, and cannot be compared with one:
///
///     grammar.rhs(symbol);     // does not compile: it takes a ProductionId
///     production == symbol;    // nor does this
template <typename Kind>
class Id {
 public:
  Id() = default;
  [[gnu::always_inline]] constexpr Id(uint32_t value) : value_(value) {}
  [[gnu::always_inline]] constexpr Id(None none) : value_(none) {}
  template <typename Other>
  Id(Id<Other>) = delete;

  [[gnu::always_inline]] constexpr operator uint32_t() const { return value_; }
  constexpr Id& operator++() { return *this = value_ + 1; }
  constexpr Id& operator--() { return *this = value_ - 1; }
  constexpr Id operator++(int) { return value_++; }
  constexpr Id operator--(int) { return value_--; }

 private:
  uint32_t value_;
};

template <typename One, typename Other>
requires(!std::is_same_v<One, Other>) bool operator==(Id<One>, Id<Other>) = delete;
template <typename One, typename Other>
requires(!std::is_same_v<One, Other>) bool operator<=>(Id<One>, Id<Other>) = delete;

/// A range of consecutive ids, for loops.
template <typename Number = uint32_t>
struct IdRange {
  struct Iterator {
    uint32_t id;
    Number operator*() const { return id; }
    void operator++() { ++id; }
    bool operator==(const Iterator&) const = default;
  };

  uint32_t first = 0;
  uint32_t limit = 0;

  Iterator begin() const { return {first}; }
  Iterator end() const { return {limit}; }
  uint32_t size() const { return limit - first; }
};

}  // namespace earley::inline base

template <typename Kind>
struct std::hash<earley::Id<Kind>> : std::hash<uint32_t> {};
