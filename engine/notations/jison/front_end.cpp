#include "engine/notations/jison/front_end.h"

#include <array>

#include "engine/lexer/tag_lexer.h"
#include "engine/notations/jison/lexer.h"
#include "engine/notations/jison/reader.h"
#include "engine/notations/jison/source.h"
#include "engine/notations/jison/tool.h"
#include "engine/notations/yacc/style.h"
#include "engine/syntax/line_starts.h"

namespace earley::jison {

namespace {

constexpr std::array<std::string_view, 1> kExtensions{".jison"};
constexpr std::array<std::string_view, 3> kScannerExtensions{".jisonlex", ".l", ".lex"};
constexpr std::array kLexers{kJison, kTagLexer, kTokenNames};

/// Jison drops the rest of a line from `%empty` on.
constexpr Style kStyle = [] {
  Style style = yacc::kStyle;
  style.has_word_for_empty = false;
  style.is_name = is_identifier;
  style.quote = '\'';
  return style;
}();

Confidence sniff(const SharedFile& file) {
  const auto has_own_mark = [](const Cursor& cursor) {
    return (cursor.sees("%lex") && is_space(cursor.peek(4))) || cursor.sees_word("%ebnf");
  };
  if (file->text().find("%%") == std::string_view::npos) return Confidence::None;
  // yacc's reader takes much that Jison refuses, so the extension counts as a mark.
  const bool is_marked = file->extension() == kExtensions[0] || any_line_start(file, has_own_mark);
  return is_marked ? Confidence::Certain : Confidence::None;
}

}  // namespace

constinit const FrontEnd kFrontEnd{{.name = "jison",
                                    .title = "Jison",
                                    .extensions = kExtensions,
                                    .helper_extensions = kScannerExtensions,
                                    .scanner_extensions = kScannerExtensions,
                                    .lexers = kLexers,
                                    .style = kStyle},
                                   sniff,
                                   read,
                                   make_lexer,
                                   make_tool};

}  // namespace earley::jison
