#include "engine/notations/yacc/scanner.h"

#include <algorithm>
#include <iterator>

#include "engine/frontend/scanner_lexer.h"
#include "engine/lexer/scanner/scanner_file.h"
#include "engine/lexer/tag_lexer.h"
#include "engine/lexer/token_name_lexer.h"
#include "engine/notations/yacc/details.h"
#include "engine/notations/yacc/flex/reader.h"
#include "engine/text/characters.h"
#include "engine/text/limits.h"

namespace earley::yacc {

namespace {

/// Stands for `@lexer flex` in a file that has no scanner.
class MissingScanner final : public Lexer {
 public:
  Input read(std::string_view, SymbolId, const std::stop_token&, Inquiry*) const override {
    return TokenStream{.error = LexError{{}, "The `flex` lexer needs a scanner. Name one with `@scanner FILE`.", true}};
  }

  std::optional<std::string> spell_with(std::span<const SymbolId>, std::span<const std::string>, SymbolId,
                                        uint64_t) const override {
    return std::nullopt;
  }
};

void take_token_declarations(const Details& details, std::string_view text, ScannerDefinition& scanner) {
  for (const Declaration& declaration : details.declarations) {
    const std::vector<Piece>& pieces = declaration.pieces;
    if (declaration.directive == "define" && pieces.size() > 1 && pieces[0].span.in(text) == "api.token.prefix") {
      std::ranges::copy_if(pieces[1].span.in(text), std::back_inserter(scanner.token_prefix), is_name_part);
    }
    for (size_t index = 1; index < pieces.size() && declaration.directive != "define"; ++index) {
      if (pieces[index].kind != Piece::Kind::Number || pieces[index - 1].kind != Piece::Kind::Name) continue;
      std::string_view digits = pieces[index].span.in(text);
      const bool is_hex = digits.size() > 2 && to_lower(digits[1]) == 'x';
      if (is_hex) digits.remove_prefix(2);
      scanner.token_numbers.emplace(pieces[index - 1].span.in(text),
                                    take_digits(digits, is_hex ? 16 : 10, 1, digits.size()).value_or(kUnbounded));
    }
  }
}

/// Whether the scanner's function has a name that the grammar does not know.
bool is_wrapped(const FlexFile& file, std::string_view scanner, std::string_view grammar) {
  std::string_view name = file.prefix;
  if (const size_t macro = scanner.find("define YY_DECL"); macro != std::string_view::npos) {
    name = scanner.substr(0, scanner.find('(', macro));
    while (is_space(name.back())) name.remove_suffix(1);
    name = name.substr(std::find_if_not(name.rbegin(), name.rend(), is_name_part).base() - name.begin());
    if (name.ends_with("lex")) name = file.prefix;
  }
  return name != "yy" && grammar.find(name) == std::string_view::npos;
}

}  // namespace

void read_scanner(Syntax& syntax, const Imports& imports) {
  const std::optional<FileId> loaded = load_scanner(syntax, imports);
  if (!loaded) return;
  const std::string_view text = syntax.files[kMainFile]->text();
  auto& details = std::any_cast<Details&>(syntax.details);
  ScannerDefinition& scanner = details.scanner.emplace();
  if (*loaded == kNone) {
    scanner.refuses_unmatched = true;
    return;
  }
  FlexFile file = read_flex_file(syntax, *loaded);
  scanner = std::move(file.definition);
  scanner.is_wrapped = is_wrapped(file, syntax.files[*loaded]->text(), text);
  take_token_declarations(details, text, scanner);
  std::ranges::move(tokens_in_actions(scanner, syntax), std::back_inserter(syntax.mentions));
}

ChosenLexer make_lexer(std::optional<LexerKind> kind, const Syntax& syntax, const Grammar& grammar,
                       std::vector<Diagnostic>& diagnostics) {
  const std::optional<ScannerDefinition>& scanner = details_of(syntax).scanner;
  if (!kind) kind = scanner ? kFlex : has_lexer_tags(syntax, grammar, diagnostics) ? kTagLexer : kTokenNames;
  if (kind == kTokenNames) return {kTokenNames, make_token_name_lexer(syntax, grammar)};
  if (kind == kTagLexer) return {kTagLexer, make_tag_lexer(syntax, grammar, diagnostics)};
  return {kFlex,
          scanner ? make_scanner_lexer(*scanner, syntax, grammar, diagnostics) : std::make_unique<MissingScanner>()};
}

}  // namespace earley::yacc
