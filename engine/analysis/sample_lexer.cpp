#include "engine/analysis/sample_lexer.h"

#include <algorithm>

#include "engine/text/characters.h"

namespace earley::inline analysis {

LexerKind lexer_of_sample(const Language& language, const Sample& sample) {
  if (sample.lexer) return *sample.lexer;
  const LexerKind own = language.lexer_kind();
  if (!own.yields_to_names || language.named_lexer() || !sample.files.empty()) return own;
  const std::string& text = sample.text.text();
  const auto tokens_by = [&](LexerKind lexer) {
    return std::get<TokenStream>(language.lexer(lexer).read(text, language.grammar().start, {}));
  };
  const TokenStream names = tokens_by(kTokenNames);
  if (names.error) return own;
  // `select ;` may be both, and then only real text has its line ends.
  TokenStream real = tokens_by(own);
  std::erase_if(real.tokens, [&](const Token& token) { return std::ranges::all_of(token.span.in(text), is_space); });
  const bool is_same =
      !real.error && std::ranges::equal(names.tokens, real.tokens, {}, &Token::terminal, &Token::terminal);
  return is_same ? own : kTokenNames;
}

}  // namespace earley::inline analysis
