#pragma once

#include <span>
#include <string_view>

namespace earley::inline text {

/// What a diagnostic's code stands for, apart from any one file.
struct CodeDescription {
  std::string_view code;
  std::string_view title;
  /// What to do about it.
  std::string_view help;
};

/// Those that `check` can give, as in docs/diagnostics.md.
std::span<const CodeDescription> code_descriptions();

}  // namespace earley::inline text
