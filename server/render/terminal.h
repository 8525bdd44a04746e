// Diagnostics as a compiler prints them.
#pragma once

#include <span>

#include "engine/syntax/syntax.h"

namespace earley::inline render {

enum class Colour : uint8_t { Off, On };
enum class Ink : uint8_t { Bold, Faint, Red, Green, Yellow, Cyan };

std::string inked(std::string_view text, Ink ink, Colour colour);

/// "error", "warning", "information" or "hint".
std::string_view name_of(Severity severity);

/// "sum.g:3:1: warning: message [code]", the source line and a caret, then the same for each related place.
/// Locations index `files`.
std::string diagnostic_text(std::span<const SharedFile> files, const Diagnostic& diagnostic, Colour colour);

}  // namespace earley::inline render
