#include "engine/notations/yacc/front_end.h"

#include "engine/lexer/tag_lexer.h"
#include "engine/notations/yacc/reader.h"
#include "engine/notations/yacc/scanner.h"
#include "engine/notations/yacc/style.h"
#include "engine/notations/yacc/tool.h"
#include "engine/syntax/line_starts.h"
#include "engine/text/regex.h"

namespace earley::yacc {
namespace {

constexpr std::array<std::string_view, 3> kExtensions{".y", ".yy", ".ypp"};
constexpr auto kScannerExtensions = std::to_array<std::string_view>({".l", ".ll", ".lex", ".flex", ".lpp", ".lxx"});
constexpr std::array kLexers{kFlex, kTagLexer, kTokenNames};

bool starts_declaration(const Cursor& cursor) {
  return cursor.sees("%{") || sees_any_word(cursor, {"%token", "%left", "%right", "%nonassoc", "%precedence", "%union",
                                                     "%type", "%define", "%expect", "%code", "%nterm"});
}

Confidence sniff(const SharedFile& file) {
  if (!any_line_start(file, [](const Cursor& cursor) { return cursor.sees("%%"); })) return Confidence::None;
  return any_line_start(file, starts_declaration) ? Confidence::Marked : Confidence::Likely;
}

/// Menhir and ocamlyacc have OCaml's comments, and Menhir names a symbol with `x = TOKEN`.
ForeignSign look_alike(const SharedFile& file) {
  static const Regex sign(R"((?s:.*?)(?m:^\h*\(\*\s|^\h*\|\h*[a-z_]\w*\h*=\h*\w))");
  const std::string_view text = file->text().substr(0, valid_utf8_prefix(file->text()));
  const size_t rules = text.find("%%");
  if (rules == std::string_view::npos ||
      RegexMatcher().match(sign, text.substr(0, text.find("\n%%", rules + 2))) == kNone)
    return {};
  return {Confidence::Marked, "a Menhir or ocamlyacc grammar"};
}

}  // namespace

constinit const FrontEnd kFrontEnd{{.name = "yacc",
                                    .title = "yacc",
                                    .extensions = kExtensions,
                                    .helper_extensions = kScannerExtensions,
                                    .scanner_extensions = kScannerExtensions,
                                    .lexers = kLexers,
                                    .style = kStyle},
                                   sniff,
                                   read,
                                   make_lexer,
                                   make_tool,
                                   nullptr,
                                   look_alike};

}  // namespace earley::yacc
