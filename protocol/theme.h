#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace earley::lsp {

/// The colours of the client, which pictures are made to suit.
enum class Theme : uint8_t { Any, Light, Dark, HighContrast, HighContrastLight };

/// By Theme.
inline constexpr std::array<std::string_view, 5> kThemeNames{"", "light", "dark", "high-contrast",
                                                             "high-contrast-light"};

inline std::optional<Theme> theme_named(std::string_view name) {
  for (size_t index = 0; index < kThemeNames.size(); ++index) {
    if (kThemeNames[index] == name) return static_cast<Theme>(index);
  }
  return std::nullopt;
}

}  // namespace earley::lsp
