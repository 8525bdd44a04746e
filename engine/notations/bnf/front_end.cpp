#include "engine/notations/bnf/front_end.h"

#include "engine/frontend/tool.h"
#include "engine/notations/bnf/dialect.h"
#include "engine/notations/bnf/lexer/text_lexer.h"
#include "engine/notations/bnf/reader.h"
#include "engine/notations/bnf/style.h"

namespace earley::bnf {
namespace {

constexpr std::array<std::string_view, 4> kExtensions{".bnf", ".ebnf", ".cfg", ".pcfg"};
/// Many kinds of settings are kept in .cfg files.
constexpr std::array<std::string_view, 1> kSharedExtensions{".cfg"};
constexpr std::array kLexers{kText, kWords, kTokenNames};

Confidence sniff(const SharedFile& file) {
  const std::string_view mark = survey(file).mark;
  return mark.empty() || is_weak_mark(mark) ? Confidence::Possible : Confidence::Suggested;
}

}  // namespace

constinit const FrontEnd kFrontEnd{{.name = "bnf",
                                    .title = "BNF",
                                    .extensions = kExtensions,
                                    .shared_extensions = kSharedExtensions,
                                    .lexers = kLexers,
                                    .has_own_tool = false,
                                    .style = kStyle},
                                   sniff,
                                   read,
                                   make_lexer,
                                   make_textbook_tool};

}  // namespace earley::bnf
