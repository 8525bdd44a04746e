#pragma once

#include <optional>

#include "engine/syntax/file_loader.h"
#include "engine/syntax/syntax.h"

namespace earley::inline lexer {

/// Adds to the syntax the file that `imports` or a `@scanner` tag names. Nothing if neither names one. kNone, after a
/// diagnostic, if it cannot be read.
std::optional<FileId> load_scanner(Syntax& syntax, const Imports& imports);

}  // namespace earley::inline lexer
