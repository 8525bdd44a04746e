#include "engine/notations/yacc/front_end.h"

#include "engine/notations/yacc/reader.h"
#include "engine/notations/yacc/style.h"
#include "engine/notations/yacc/tool.h"
#include "engine/syntax/line_starts.h"

namespace earley::yacc {
namespace {

constexpr std::array<std::string_view, 3> kExtensions{".y", ".yy", ".ypp"};
constexpr std::array kLexers{kTokenNames};

bool starts_declaration(const Cursor& cursor) {
  return cursor.sees("%{") || sees_any_word(cursor, {"%token", "%left", "%right", "%nonassoc", "%precedence", "%union",
                                                     "%type", "%define", "%expect", "%code", "%nterm"});
}

Confidence sniff(const SharedFile& file) {
  if (!any_line_start(file, [](const Cursor& cursor) { return cursor.sees("%%"); })) return Confidence::None;
  return any_line_start(file, starts_declaration) ? Confidence::Marked : Confidence::Likely;
}

}  // namespace

constinit const FrontEnd kFrontEnd{
    {.name = "yacc", .title = "yacc", .extensions = kExtensions, .lexers = kLexers, .style = kStyle},
    sniff,
    read,
    nullptr,
    make_tool};

}  // namespace earley::yacc
