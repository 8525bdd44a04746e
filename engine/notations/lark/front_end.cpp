#include "engine/notations/lark/front_end.h"

#include "engine/notations/lark/lexer/lark_lexer.h"
#include "engine/notations/lark/reader.h"
#include "engine/notations/lark/style.h"
#include "engine/notations/lark/tool.h"
#include "engine/syntax/line_starts.h"

namespace earley::lark {
namespace {

constexpr std::array<std::string_view, 1> kExtensions{".lark"};
constexpr std::array<std::string_view, 1> kImportWords{"import"};
constexpr std::array kLexers{kContextual, kDynamic, kDynamicComplete, kBasic, kTokenNames};

bool has_own_mark(Cursor& cursor) {
  if (sees_any_word(cursor, {"%import", "%ignore", "%declare", "%override", "%extend"})) return true;
  if (!(cursor.accept("?") || cursor.accept("!")) || cursor.take_name().empty()) return false;
  cursor.skip_blanks();
  return cursor.peek() == ':';
}

Confidence sniff(const SharedFile& file) {
  return any_line_start(file, has_own_mark) ? Confidence::Marked : Confidence::Possible;
}

}  // namespace

constinit const FrontEnd kFrontEnd{{.name = "lark",
                                    .title = "Lark",
                                    .extensions = kExtensions,
                                    .lexers = kLexers,
                                    .import_words = kImportWords,
                                    .style = kStyle},
                                   sniff,
                                   read,
                                   make_lexer,
                                   make_tool,
                                   lexer_for};

}  // namespace earley::lark
