#include "engine/notations/antlr/front_end.h"

#include "engine/notations/antlr/lexer/antlr_lexer.h"
#include "engine/notations/antlr/reader.h"
#include "engine/notations/antlr/style.h"
#include "engine/notations/antlr/tool.h"
#include "engine/syntax/line_starts.h"

namespace earley::antlr {
namespace {

constexpr std::array<std::string_view, 1> kExtensions{".g4"};
constexpr std::array<std::string_view, 1> kHelperExtensions{".tokens"};
constexpr std::array<std::string_view, 2> kImportWords{"import", "tokenVocab"};
constexpr std::array kLexers{kLexer, kTokenNames};

/// `grammar X;` is the first thing in every ANTLR 3 and 4 file.
Confidence sniff(const SharedFile& file) {
  bool has_header = false;
  any_line_start(file, [&](Cursor& cursor) {
    std::string_view word = take_spaced_name(cursor);
    if (word == "lexer" || word == "parser" || word == "tree") word = take_spaced_name(cursor);
    has_header = word == "grammar" && (cursor.at_end() || !take_spaced_name(cursor).empty()) && cursor.peek() != '=' &&
                 !sees_any_word(cursor, {"with", "rule"});
    return true;
  });
  return has_header ? Confidence::Certain : Confidence::None;
}

}  // namespace

constinit const FrontEnd kFrontEnd{{.name = "antlr",
                                    .title = "ANTLR",
                                    .extensions = kExtensions,
                                    .helper_extensions = kHelperExtensions,
                                    .lexers = kLexers,
                                    .import_words = kImportWords,
                                    .style = kStyle},
                                   sniff,
                                   read,
                                   make_lexer,
                                   make_tool};

}  // namespace earley::antlr
