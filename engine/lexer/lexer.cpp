#include "engine/lexer/lexer.h"

#include "engine/lexer/antlr/antlr_lexer.h"
#include "engine/lexer/bnf/text_lexer.h"
#include "engine/lexer/lark/lark_lexer.h"
#include "engine/lexer/token_name_lexer.h"
#include "engine/notation/file_kinds.h"

namespace earley {

std::vector<LexerKind> lexers_of(Notation notation) {
  switch (notation) {
    case Notation::Bnf: return {LexerKind::Text, LexerKind::Words, LexerKind::Tokens};
    case Notation::Lark:
      return {LexerKind::Contextual, LexerKind::Dynamic, LexerKind::DynamicComplete, LexerKind::Basic,
              LexerKind::Tokens};
    case Notation::Antlr: return {LexerKind::Antlr, LexerKind::Tokens};
    default: return {LexerKind::Tokens};
  }
}

LexerKind default_lexer(const Syntax& syntax, const Grammar& grammar) {
  switch (syntax.notation) {
    case Notation::Bnf: {
      const std::string extension = extension_of(*syntax.files[kMainFile]);
      return extension == ".cfg" || extension == ".pcfg" ? LexerKind::Words : LexerKind::Text;
    }
    case Notation::Lark: return default_lark_lexer(syntax, grammar);
    case Notation::Antlr: return default_antlr_lexer(syntax, grammar);
    default: return LexerKind::Tokens;
  }
}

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

}  // namespace earley
