#pragma once

#include "engine/frontend/token_wording.h"
#include "engine/notations/antlr/lexer/token_code.h"

namespace earley::antlr {

/// What cutting a text takes from its lexer.
struct LexerParts {
  const TokenMachine& machine;
  const TokenWording& wording;
  const TokenCode& code;
  const StandIns& stand_ins;
  IndentationTokens indentation;
  /// By mode: whether tags have a say there.
  std::vector<bool> has_tags;
};

/// Runs the lexer as ANTLR 4's generated code would. The stream refers to `parts`.
TokenStream cut_text(const Utf8Lexer::Source& source, const LexerParts& parts);

}  // namespace earley::antlr
