#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace earley::inline text {

/// Nothing unless all of the text is one decimal number that fits the type. There may be a `-` in front, but no `+`.
template <typename Number>
std::optional<Number> number_in(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// This takes `1.5e-3` too, but neither `inf` nor `nan`. Emscripten's libc++ has no from_chars for it.
template <>
std::optional<double> number_in(std::string_view text);

}  // namespace earley::inline text
