#include "engine/notation/syntax.h"

#include <algorithm>
#include <array>

namespace earley {
namespace {

constexpr std::array<std::string_view, 6> kNotationNames{"bnf", "lark", "antlr", "yacc", "other", "none"};
constexpr std::array<std::string_view, 8> kLexerNames{
    "tokens", "text", "words", "basic", "contextual", "dynamic", "dynamic_complete", "antlr"};

template <typename Enum, size_t Size>
std::optional<Enum> enumerator_named(const std::array<std::string_view, Size>& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view name_of(Notation notation) { return kNotationNames[static_cast<size_t>(notation)]; }
std::string_view name_of(LexerKind lexer) { return kLexerNames[static_cast<size_t>(lexer)]; }
std::optional<Notation> notation_named(std::string_view name) {
  return enumerator_named<Notation>(kNotationNames, name);
}
std::optional<LexerKind> lexer_named(std::string_view name) { return enumerator_named<LexerKind>(kLexerNames, name); }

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

}  // namespace earley
