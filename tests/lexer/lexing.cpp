#include "tests/lexer/lexing.h"

#include <fmt/format.h>

namespace earley::testing {

std::string lexed(const Language& language, std::string_view text, std::optional<LexerKind> lexer) {
  const Input input = language.lexer(lexer.value_or(language.lexer_kind())).read(text, language.grammar().start, {});
  const auto* stream = std::get_if<TokenStream>(&input);
  if (stream == nullptr) return "scanner";
  std::vector<std::string> names;
  for (const Token& token : stream->tokens) names.push_back(language.grammar().symbol(token.terminal).name);
  if (stream->error) names.emplace_back("!");
  return fmt::format("{}", fmt::join(names, " "));
}

std::string spelled(const Language& language, std::string_view names, std::optional<LexerKind> lexer, uint64_t seed) {
  const SymbolId start = language.grammar().start;
  const auto stream = std::get<TokenStream>(language.lexer(kTokenNames).read(names, start, {}));
  if (stream.error) return "unknown name";
  std::vector<SymbolId> terminals;
  terminals.reserve(stream.tokens.size());
  for (const Token& token : stream.tokens) terminals.push_back(token.terminal);
  return language.lexer(lexer.value_or(language.lexer_kind())).spell(terminals, start, seed).value_or("none");
}

}  // namespace earley::testing
