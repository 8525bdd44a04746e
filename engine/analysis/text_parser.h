#pragma once

#include "engine/analysis/language.h"

namespace earley::inline analysis {

struct TextOptions {
  /// kNone for the start symbol.
  SymbolId start = kNone;
  /// Nothing for the language's own.
  std::optional<LexerKind> lexer;
  ParseOptions parse;
};

/// Parses with a language's lexer and precedence. Reuse it, on one thread. The language must have a rule, and must
/// outlive the parser and its forests.
class TextParser {
 public:
  explicit TextParser(const Language& language) : language_(&language) {}

  Parse parse(std::string_view text, const TextOptions& options = {});
  Parse parse_tokens(std::span<const SymbolId> terminals, const TextOptions& options = {});
  /// The two steps of `parse`. The input may refer to the text.
  Input read(std::string_view text, const TextOptions& options) const;
  Parse parse_input(Input input, const TextOptions& options);
  /// The terminals that the grammar allows after `text`.
  std::vector<SymbolId> expected_after(std::string_view text, const TextOptions& options = {});

 private:
  SymbolId start_of(const TextOptions& options) const;
  Parser* parser_for(const TextOptions& options);

  const Language* language_;
  std::map<const ParseTables*, Parser> parsers_;
};

}  // namespace earley::inline analysis
