#include "engine/lexer/lexer.h"

#include "engine/lexer/antlr/antlr_lexer.h"
#include "engine/lexer/bnf/text_lexer.h"
#include "engine/lexer/lark/lark_lexer.h"
#include "engine/lexer/token_name_lexer.h"
#include "engine/notation/file_kinds.h"

namespace earley {

std::unique_ptr<Lexer> make_lexer(LexerKind kind, const Syntax& syntax, const Grammar& grammar,
                                  std::vector<Diagnostic>& diagnostics) {
  switch (kind) {
    case LexerKind::Tokens: return make_token_name_lexer(syntax, grammar);
    case LexerKind::Text:
    case LexerKind::Words: return make_text_lexer(kind, syntax, grammar, diagnostics);
    case LexerKind::Antlr: return make_antlr_lexer(syntax, grammar, diagnostics);
    default: return make_lark_lexer(kind, syntax, grammar, diagnostics);
  }
}

DefaultLexer make_default_lexer(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics) {
  if (syntax.notation == Notation::Lark) return make_default_lark_lexer(syntax, grammar, diagnostics);
  LexerKind kind = LexerKind::Tokens;
  if (syntax.notation == Notation::Antlr) kind = default_antlr_lexer(syntax, grammar);
  if (syntax.notation == Notation::Bnf) {
    const std::string extension = extension_of(*syntax.files[kMainFile]);
    kind = extension == ".cfg" || extension == ".pcfg" ? LexerKind::Words : LexerKind::Text;
  }
  return {kind, make_lexer(kind, syntax, grammar, diagnostics)};
}

}  // namespace earley
