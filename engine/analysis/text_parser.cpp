#include "engine/analysis/text_parser.h"

#include <fmt/format.h>

#include "engine/analysis/other_cuts.h"
#include "engine/text/limits.h"

namespace earley::inline analysis {

Parse TextParser::parse(std::string_view text, const TextOptions& options) {
  return parse_input(read(text, options), options);
}

Parse TextParser::parse_tokens(std::span<const SymbolId> terminals, const TextOptions& options) {
  return parse_input(TokenStream::of(terminals), {options.start, kTokenNames, options.parse});
}

std::vector<SymbolId> TextParser::expected_after(std::string_view text, const TextOptions& options) {
  Parser* const parser = parser_for(options);
  if (parser == nullptr) return {};
  return parser->expected_after(read(text, options), start_of(options), options.parse);
}

SymbolId TextParser::start_of(const TextOptions& options) const {
  return options.start == kNone ? language_->grammar().start : options.start;
}

Input TextParser::read(std::string_view text, const TextOptions& options) const {
  if (text.size() > kMaxInputBytes) {
    const std::string limit = fmt::format("The text is longer than the limit of {} MiB.", kMaxInputBytes >> 20);
    return TokenStream{.error = LexError{{}, limit, true}};
  }
  const Lexer& lexer = options.lexer ? language_->lexer(*options.lexer) : language_->lexer();
  return lexer.read(text, start_of(options), options.parse.stop);
}

Parser* TextParser::parser_for(const TextOptions& options) {
  const auto parsing = language_->parsing_grammar(start_of(options), options.parse.stop);
  if (!parsing) return nullptr;
  return &parsers_.try_emplace(parsing->tables.get(), parsing->tables).first->second;
}

Parse TextParser::parse_input(Input input, const TextOptions& options) {
  Parser* const parser = parser_for(options);
  if (parser == nullptr || options.parse.stop.stop_requested()) return {.outcome = Parse::Outcome::Cancelled};
  return parse_some_cut(*parser, std::move(input), start_of(options), options.parse, *language_, options.lexer);
}

}  // namespace earley::inline analysis
