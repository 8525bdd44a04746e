#pragma once

#include "engine/notation/syntax.h"

namespace earley {

/// The tags in the main file's comments.
struct Tags {
  std::optional<Mention> start;
  std::optional<LexerKind> lexer;
  std::vector<Diagnostic> diagnostics;
};

Tags read_tags(const Syntax& syntax);

}  // namespace earley
