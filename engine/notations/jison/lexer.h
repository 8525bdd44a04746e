#pragma once

#include <memory>

#include "engine/frontend/front_end.h"

namespace earley::jison {

inline constexpr LexerKind kJison{.name = "jison", .tokens_compete = true};

/// As FrontEnd::make_lexer.
ChosenLexer make_lexer(std::optional<LexerKind> kind, const Syntax& syntax, const Grammar& grammar,
                       std::vector<Diagnostic>& diagnostics);

/// What an `<<EOF>>` rule gives the parser before the input ends.
struct EndToken {
  /// kNone where no rule of the grammar has it, or where there is none.
  SymbolId terminal = kNone;
  /// There is one, and no rule has it.
  bool is_stray = false;
};

/// `lexer` is of the kind kJison.
EndToken end_token_of(const Lexer& lexer);

}  // namespace earley::jison
