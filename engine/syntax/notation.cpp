#include "engine/syntax/notation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/text/display.h"

namespace earley::inline syntax {
namespace {

/// In the order of ParserKind.
constexpr std::array<std::string_view, 9> kParserNames{"ll1", "lr0", "slr",   "lalr",  "ielr",
                                                       "lr1", "glr", "antlr", "earley"};
constexpr std::array<std::string_view, 9> kParserTitles{"LL(1)", "LR(0)", "SLR(1)", "LALR(1)", "IELR(1)",
                                                        "LR(1)", "GLR",   "ALL(*)", "Earley"};
/// In the order of LrMethod.
constexpr std::array kLrParsers{ParserKind::Lr0, ParserKind::Slr, ParserKind::Lalr, ParserKind::Ielr, ParserKind::Lr1};

}  // namespace

std::span<const std::string_view> parser_names() { return kParserNames; }

std::string_view name_of(ParserKind parser) { return kParserNames[static_cast<size_t>(parser)]; }

std::optional<ParserKind> parser_named(std::string_view name) {
  const auto found = std::ranges::find(kParserNames, name);
  if (found == kParserNames.end()) return std::nullopt;
  return static_cast<ParserKind>(found - kParserNames.begin());
}

std::string_view title_of(ParserKind parser) { return kParserTitles[static_cast<size_t>(parser)]; }

std::optional<LrMethod> lr_method_of(ParserKind parser) {
  const auto found = std::ranges::find(kLrParsers, parser);
  if (found == kLrParsers.end()) return std::nullopt;
  return static_cast<LrMethod>(found - kLrParsers.begin());
}

ParserKind parser_with(LrMethod method) { return kLrParsers[static_cast<size_t>(method)]; }

std::optional<LexerKind> Notation::lexer_named(std::string_view wanted) const {
  const auto found = std::ranges::find(lexers, wanted, &LexerKind::name);
  return found == lexers.end() ? std::nullopt : std::optional(*found);
}

std::string Notation::lexer_problem(std::string_view wanted) const {
  if (lexer_named(wanted)) return "";
  std::vector<std::string> names;
  for (const LexerKind& lexer : lexers) names.emplace_back(lexer.name);
  return fmt::format("there is no lexer {} for {}; use {}", quoted_excerpt(wanted), name, listed(names, "or"));
}

}  // namespace earley::inline syntax
