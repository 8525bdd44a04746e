#pragma once

#include <string>
#include <vector>

#include "engine/text/span.h"

namespace earley::inline text {

/// Numbered as in LSP.
enum class Severity : uint8_t { Error = 1, Warning, Information, Hint };

struct RelatedLocation {
  Location where;
  std::string message;
};

struct Diagnostic {
  Location where;
  Severity severity = Severity::Error;
  /// A string literal, listed in docs/diagnostics.md.
  std::string_view code;
  /// Plain text.
  std::string message;
  std::vector<RelatedLocation> related;
};

}  // namespace earley::inline text
