#include "engine/notations/nearley/front_end.h"

#include <array>

#include "engine/lexer/character_lexer.h"
#include "engine/notations/nearley/custom_lexer.h"
#include "engine/notations/nearley/details.h"
#include "engine/notations/nearley/moo/lexer.h"
#include "engine/notations/nearley/reader.h"
#include "engine/notations/nearley/sniff.h"
#include "engine/notations/nearley/source.h"
#include "engine/notations/nearley/tool.h"

namespace earley::nearley {

namespace {

constexpr std::array<std::string_view, 1> kExtensions{".ne"};
constexpr std::array<std::string_view, 3> kImportWords{"include", "require", "import"};
/// The one that the file asks for: none, moo or its own.
constexpr LexerKind kOwnLexer{.name = "nearley", .tokens_compete = true};
constexpr std::array kLexers{kOwnLexer, kTokenNames};

constexpr Style kStyle{.postfix_joint = ":",
                       .sigils = "%$",
                       .required_empty = "null",
                       .is_name = is_word,
                       .mark = "->",
                       .comment_open = "#"};

ChosenLexer make_lexer(std::optional<LexerKind> /*kind*/, const Syntax& syntax, const Grammar& grammar,
                       std::vector<Diagnostic>& /*diagnostics*/) {
  const Details& details = details_of(syntax);
  return {kOwnLexer, details.table          ? make_moo_lexer(syntax, grammar)
                     : details.custom_lexer ? make_custom_lexer(syntax, grammar)
                                            : make_character_lexer(syntax, grammar, {.unit = CodeUnit::Utf16})};
}

}  // namespace

constinit const FrontEnd kFrontEnd{{.name = "nearley",
                                    .title = "nearley",
                                    .extensions = kExtensions,
                                    .lexers = kLexers,
                                    .import_words = kImportWords,
                                    .style = kStyle},
                                   sniff,
                                   read,
                                   make_lexer,
                                   make_tool};

}  // namespace earley::nearley
