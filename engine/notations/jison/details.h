#pragma once

#include <optional>
#include <vector>

#include "engine/lexer/scanner/definition.h"

namespace earley::jison {

/// Syntax::details.
struct Details {
  /// What Jison refuses or passes over, though the rules can be read.
  std::vector<Diagnostic> objections;
  /// From the `%lex` section, or from the file that `@scanner` names.
  std::optional<ScannerDefinition> scanner;
  /// The actions that may end the parse with success, in order.
  std::vector<Span> returning_actions;
};

inline const Details& details_of(const Syntax& syntax) { return std::any_cast<const Details&>(syntax.details); }

}  // namespace earley::jison
