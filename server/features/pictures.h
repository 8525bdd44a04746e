#pragma once

#include <string_view>

namespace earley::inline features {

inline constexpr std::string_view kShowDiagramCommand = "earley.showDiagram";
inline constexpr std::string_view kShowTableCommand = "earley.showTable";

}  // namespace earley::inline features
